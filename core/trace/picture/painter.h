/* Turns a scene into pixels. Mote paints its own text, at the size of the view, because ParaView
 * can draw no legible small text from a dataset. */
#ifndef MOTE_TRACE_PICTURE_PAINTER_H
#define MOTE_TRACE_PICTURE_PAINTER_H

#include "core/trace/picture/scene.h"
#include "mote/status.h"

typedef struct painter painter;

mote_status painter_open(painter **opened, mote_error *error);
void painter_close(painter *self);

int text_width(painter *self, font type, const char *text, int length);

/* Red, green and blue of each pixel, with the bottom row first, as in VTK. */
typedef struct canvas {
    int width, height;
    uint8_t *pixels;
} canvas;

/* Also reports any glyph that could not be made since the painter was opened. */
mote_status paint_scene(painter *self, const scene *shapes, const canvas *target,
                        mote_error *error);

#endif
