/* What lies along a ray through the whole model, with its gaps and overlaps, for pictures. */
#ifndef MOTE_TRANSPORT_PLAIN_SECTION_H
#define MOTE_TRANSPORT_PLAIN_SECTION_H

#include "core/transport/plain/locate.h"
#include "core/transport/plain/spans.h"

/* In place of a cell or a material. NONE is void. */
enum { MARK_GAP = -2, MARK_OVERLAP = -3, MARK_OUTSIDE = -4 };

typedef struct {
    double start, end;
    int cell, material; /* indices of the innermost, or both a mark */
} section_piece;

typedef struct {
    plain_locator locator;
    span_finder finder;
    int boundary_count;
    struct section_boundary *boundaries;
    bool is_convex;

    /* Hears of the pieces in order. Together they cover the ray. */
    void (*take)(void *context, const section_piece *piece);
    void *context;
    plain_ray ray;
    double length;
} sectioner;

mote_status sectioner_create(const transport_model *model, arena *memory, sectioner *cutter,
                             mote_error *error);

void section_ray(sectioner *cutter, plain_ray ray, double length,
                 void (*take)(void *context, const section_piece *piece), void *context);

#endif
