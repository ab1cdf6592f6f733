/* A picture as a list of shapes, in pixels from the top left. */
#ifndef MOTE_TRACE_PICTURE_SCENE_H
#define MOTE_TRACE_PICTURE_SCENE_H

#include <stdbool.h>
#include <stdint.h>

typedef uint32_t colour; /* 0xRRGGBB */

typedef struct box {
    int x, y, width, height;
} box;

typedef struct point {
    int x, y;
} point;

typedef enum typeface { FACE_CODE, FACE_PROSE, FACE_COUNT } typeface;

typedef struct font {
    typeface face;
    int size;
} font;

typedef enum shape_kind { SHAPE_FILL, SHAPE_OUTLINE, SHAPE_LINE, SHAPE_TEXT } shape_kind;

/* Painted in this order, so that no line hides a number. */
typedef enum layer { LAYER_BOXES, LAYER_LINES, LAYER_TEXT, LAYER_MARKERS, LAYER_COUNT } layer;

enum { MAX_SHAPES = 4096, SHAPE_TEXT_SIZE = 200 };

typedef struct shape {
    shape_kind kind;
    layer layer;
    colour colour;
    box box;  /* a line runs from its corner by its width and height, which may be negative */
    int size; /* the radius of a fill's corners, or the thickness of an outline or a line */
    font font;
    char text[SHAPE_TEXT_SIZE]; /* ASCII */
} shape;

typedef struct scene {
    struct painter *painter; /* measures text */
    bool is_marker;          /* of the shapes being added */
    int count;
    shape shapes[MAX_SHAPES];
} scene;

typedef enum alignment { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } alignment;

void add_fill(scene *self, box area, int radius, colour ink);
void add_outline(scene *self, box area, int thickness, colour ink);
void add_line(scene *self, point from, point to, int thickness, colour ink);
void add_arrow(scene *self, point from, point to, int thickness, colour ink);

/* Centred in the area's height. Returns the text's width. */
int add_text(scene *self, box area, alignment align, font type, colour ink, const char *format, ...)
    __attribute__((format(printf, 6, 7)));

/* How many characters of the text, up to the end of a word, fit on a line. At least one word. */
int fit_words(struct painter *paint, font type, const char *text, int width);
int count_wrapped_lines(struct painter *paint, font type, const char *text, int width);

static inline box inset(box area, int margin)
{
    return (box){area.x + margin, area.y + margin, area.width - 2 * margin,
                 area.height - 2 * margin};
}

static inline int at_least(int bound, int value)
{
    return value > bound ? value : bound;
}

static inline int at_most(int bound, int value)
{
    return value < bound ? value : bound;
}

#endif
