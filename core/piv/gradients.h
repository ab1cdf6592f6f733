/* Fields derived from the velocity's gradient on a regular grid with y up. */
#ifndef MOTE_PIV_GRADIENTS_H
#define MOTE_PIV_GRADIENTS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int columns, rows;
    double spacing[2];
    const float *velocity; /* three components */
    const uint8_t *hidden; /* not zero where a point must not be used */
} velocity_grid;

typedef struct {
    float *vorticity, *divergence, *strain_rate, *q_criterion, *swirling_strength;
} derived_fields;

/* Hidden points get zeros. If `smooth`, each difference is averaged with those beside it. */
void derive_fields(const velocity_grid *grid, bool smooth, int first_row, int end_row,
                   const derived_fields *fields);

#endif
