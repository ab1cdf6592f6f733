#include "core/trace/picture/painter.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static shape *add_shape(scene *self, shape_kind kind, box area, int size, colour ink)
{
    static const layer layers[] = {[SHAPE_FILL] = LAYER_BOXES,
                                   [SHAPE_OUTLINE] = LAYER_BOXES,
                                   [SHAPE_LINE] = LAYER_LINES,
                                   [SHAPE_TEXT] = LAYER_TEXT};
    self->count = at_most(MAX_SHAPES, self->count + 1);
    shape *added = &self->shapes[self->count - 1];
    added->kind = kind;
    added->layer = self->is_marker ? LAYER_MARKERS : layers[kind];
    added->colour = ink;
    added->box = area;
    added->size = size;
    return added;
}

void add_fill(scene *self, box area, int radius, colour ink)
{
    add_shape(self, SHAPE_FILL, area, radius, ink);
}

void add_outline(scene *self, box area, int thickness, colour ink)
{
    add_shape(self, SHAPE_OUTLINE, area, thickness, ink);
}

void add_line(scene *self, point from, point to, int thickness, colour ink)
{
    add_shape(self, SHAPE_LINE, (box){from.x, from.y, to.x - from.x, to.y - from.y}, thickness,
              ink);
}

void add_arrow(scene *self, point from, point to, int thickness, colour ink)
{
    int dx = from.x - to.x, dy = from.y - to.y;
    double head = (4.0 + 2.5 * thickness) / sqrt(dx * dx + dy * dy + 1.0);
    add_line(self, from, to, thickness, ink);
    for (int side = -1; side <= 1; side += 2) {
        point barb = {to.x + (int)lround(head * (dx - 0.45 * side * dy)),
                      to.y + (int)lround(head * (dy + 0.45 * side * dx))};
        add_line(self, barb, to, thickness, ink);
    }
}

int count_wrapped_lines(painter *paint, font type, const char *text, int width)
{
    int lines = 0;
    for (; *text; lines++) {
        text += fit_words(paint, type, text, width);
        text += *text == ' ';
    }
    return lines;
}

int add_text(scene *self, box area, alignment align, font type, colour ink, const char *format, ...)
{
    shape *added = add_shape(self, SHAPE_TEXT, area, 0, ink);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(added->text, sizeof added->text, format, arguments);
    va_end(arguments);
    int width = text_width(self->painter, type, added->text, (int)strlen(added->text));
    added->font = type;
    added->box = (box){area.x + (area.width - width) * (int)align / 2,
                       area.y + (area.height - type.size) / 2, width, type.size};
    return width;
}

int fit_words(painter *paint, font type, const char *text, int width)
{
    int fitted = (int)strcspn(text, " ");
    int used = text_width(paint, type, text, fitted);
    while (text[fitted]) {
        int word = 1 + (int)strcspn(text + fitted + 1, " ");
        used += text_width(paint, type, text + fitted, word);
        if (used > width || fitted + word >= SHAPE_TEXT_SIZE)
            break;
        fitted += word;
    }
    return fitted;
}
