/* A camera that photographs tracer particles in the flow. Images have their top row first, and the
 * bottom-left pixel looks at x = y = 0. */
#ifndef WAKE_CAMERA_H
#define WAKE_CAMERA_H

#include "flow.h"

#include <stdint.h>

enum {
    PIXELS_PER_CELL = 6,
    IMAGE_WIDTH = 1792,
    IMAGE_HEIGHT = FLOW_HEIGHT * PIXELS_PER_CELL,
    STEPS_BETWEEN_FRAMES = 10
};

#define MILLIMETRES_PER_PIXEL (MILLIMETRES_PER_CELL / PIXELS_PER_CELL)
#define SECONDS_BETWEEN_FRAMES (STEPS_BETWEEN_FRAMES * SECONDS_PER_STEP)

typedef uint8_t picture[IMAGE_HEIGHT][IMAGE_WIDTH];

typedef struct camera camera;

/* Takes the first picture's tracers from a fixed seed. Release it with free. NULL if memory runs
 * out. */
camera *camera_create(void);

/* Moves the flow and its tracers on by STEPS_BETWEEN_FRAMES. */
void camera_wait(camera *lens, flow *water);

void camera_expose(camera *lens, picture frame);

/* White over the cylinder. */
void draw_mask(picture mask);

#endif
