#include "core/trace/picture/painter.h"

#include "core/base/arena.h"

#include <ft2build.h>
#include FT_FREETYPE_H
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The build finds the font files. They are embedded, so that the library needs none at run time. */
#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n" #name "_end:\n.popsection"); \
    extern const unsigned char(name)[] __attribute__((visibility("hidden")));                      \
    extern const unsigned char name##_end[] __attribute__((visibility("hidden")))

EMBED(code_font, MOTE_CODE_FONT);
EMBED(prose_font, MOTE_PROSE_FONT);

enum { LARGEST_FONT = 320, CHARACTERS = 128, OPAQUE = 255, LINE_OPACITY = 170 };

typedef struct glyph {
    box ink; /* from the pen's place on the baseline */
    int advance;
    const uint8_t *coverage; /* NULL until it is made */
} glyph;

struct painter {
    arena memory;
    FT_Library library;
    FT_Face faces[FACE_COUNT];
    glyph *glyphs[FACE_COUNT][LARGEST_FONT + 1];
    bool has_failed;
};

mote_status painter_open(painter **opened, mote_error *error)
{
    painter *self = *opened = calloc(1, sizeof *self);
    if (self && !FT_Init_FreeType(&self->library) &&
        !FT_New_Memory_Face(self->library, code_font, code_font_end - code_font, 0,
                            &self->faces[FACE_CODE]) &&
        !FT_New_Memory_Face(self->library, prose_font, prose_font_end - prose_font, 0,
                            &self->faces[FACE_PROSE]))
        return MOTE_OK;
    painter_close(self);
    *opened = NULL;
    return MOTE_FAIL(error, MOTE_NO_MEMORY, "cannot load the picture's fonts");
}

void painter_close(painter *self)
{
    if (!self)
        return;
    FT_Done_FreeType(self->library);
    arena_free(&self->memory);
    free(self);
}

static bool make_glyph(painter *self, FT_Face face, int size, char character, glyph *made)
{
    if (FT_Set_Pixel_Sizes(face, 0, size) || FT_Load_Char(face, character, FT_LOAD_RENDER))
        return false;
    const FT_Bitmap *bitmap = &face->glyph->bitmap;
    uint8_t *coverage = arena_allocate(&self->memory, bitmap->rows, bitmap->width);
    if (!coverage)
        return false;
    for (size_t row = 0; row < bitmap->rows && bitmap->width > 0; row++)
        memcpy(coverage + row * bitmap->width, bitmap->buffer + row * bitmap->pitch, bitmap->width);
    *made = (glyph){
        {face->glyph->bitmap_left, -face->glyph->bitmap_top, (int)bitmap->width, (int)bitmap->rows},
        (int)((face->glyph->advance.x + 32) / 64),
        coverage};
    return true;
}

static glyph find_glyph(painter *self, font type, char character)
{
    int size = at_least(1, at_most(LARGEST_FONT, type.size));
    glyph **set = &self->glyphs[type.face][size];
    if (!*set)
        *set = arena_allocate(&self->memory, CHARACTERS, sizeof **set);
    glyph *found = *set ? &(*set)[character & (CHARACTERS - 1)] : NULL;
    if (found &&
        (found->coverage || make_glyph(self, self->faces[type.face], size, character, found)))
        return *found;
    self->has_failed = true;
    return (glyph){.advance = 0};
}

int text_width(painter *self, font type, const char *text, int length)
{
    int width = 0;
    for (int i = 0; i < length; i++)
        width += find_glyph(self, type, text[i]).advance;
    return width;
}

static void blend_run(const canvas *target, int x, int y, int length, colour ink, int opacity)
{
    if (y < 0 || y >= target->height || opacity <= 0)
        return;
    uint8_t *row = target->pixels + (size_t)3 * target->width * (target->height - 1 - y);
    const int channels[3] = {(int)(ink >> 16), (int)(ink >> 8 & 255), (int)(ink & 255)};
    int end = 3 * at_most(target->width, x + length);
    for (int i = 3 * at_least(0, x); i < end; i += 3)
        for (int c = 0; c < 3; c++)
            row[i + c] = opacity == OPAQUE
                             ? channels[c]
                             : row[i + c] + (channels[c] - row[i + c]) * opacity / OPAQUE;
}

/* Of a pixel whose centre lies that far inside an edge. */
static double coverage_at(double depth)
{
    return depth < -0.5 ? 0 : depth > 0.5 ? 1 : depth + 0.5;
}

static void paint_fill(const canvas *target, box area, int radius, colour ink)
{
    radius = at_most(at_most(area.width, area.height) / 2, radius);
    for (int row = 0; row < area.height; row++) {
        int y = area.y + row, from_edge = at_most(row, area.height - 1 - row);
        int corner = from_edge < radius ? radius : 0;
        blend_run(target, area.x + corner, y, area.width - 2 * corner, ink, OPAQUE);
        for (int column = 0; column < corner; column++) {
            double dx = radius - column - 0.5, dy = radius - from_edge - 0.5;
            int opacity = (int)(OPAQUE * coverage_at(radius - sqrt(dx * dx + dy * dy)));
            blend_run(target, area.x + column, y, 1, ink, opacity);
            blend_run(target, area.x + area.width - 1 - column, y, 1, ink, opacity);
        }
    }
}

static void paint_outline(const canvas *target, box area, int thickness, colour ink)
{
    for (int far = 0; far < 2; far++) {
        int x = area.x + far * (area.width - thickness);
        int y = area.y + far * (area.height - thickness);
        paint_fill(target, (box){area.x, y, area.width, thickness}, 0, ink);
        paint_fill(target, (box){x, area.y, thickness, area.height}, 0, ink);
    }
}

static void paint_line(const canvas *target, box line, int thickness, colour ink)
{
    bool is_steep = abs(line.height) >= abs(line.width);
    int along = is_steep ? line.height : line.width, across = is_steep ? line.width : line.height;
    double slope = along ? (double)across / along : 0, cosine = 1 / sqrt(1 + slope * slope);
    for (int i = at_most(0, along); i <= at_least(0, along); i++)
        for (int j = (int)(i * slope) - thickness - 1; j <= (int)(i * slope) + thickness + 1; j++) {
            double depth = 0.5 * thickness + 0.15 - fabs(j - i * slope) * cosine;
            blend_run(target, line.x + (is_steep ? j : i), line.y + (is_steep ? i : j), 1, ink,
                      (int)(LINE_OPACITY * coverage_at(depth)));
        }
}

static void paint_text(painter *self, const canvas *target, const shape *text)
{
    /* Centres the digits and capitals, which are 0.73 of the size high. */
    point pen = {text->box.x, text->box.y + (text->font.size * 173 + 100) / 200};
    for (const char *character = text->text; *character; character++) {
        glyph letter = find_glyph(self, text->font, *character);
        for (int row = 0; row < letter.ink.height; row++)
            for (int column = 0; column < letter.ink.width; column++)
                blend_run(target, pen.x + letter.ink.x + column, pen.y + letter.ink.y + row, 1,
                          text->colour, letter.coverage[row * letter.ink.width + column]);
        pen.x += letter.advance;
    }
}

mote_status paint_scene(painter *self, const scene *shapes, const canvas *target, mote_error *error)
{
    for (layer level = 0; level < LAYER_COUNT; level++)
        for (const shape *each = shapes->shapes; each < shapes->shapes + shapes->count; each++) {
            if (each->layer != level)
                continue;
            if (each->kind == SHAPE_FILL)
                paint_fill(target, each->box, each->size, each->colour);
            else if (each->kind == SHAPE_OUTLINE)
                paint_outline(target, each->box, each->size, each->colour);
            else if (each->kind == SHAPE_LINE)
                paint_line(target, each->box, each->size, each->colour);
            else
                paint_text(self, target, each);
        }
    return self->has_failed ? MOTE_FAIL(error, MOTE_NO_MEMORY, "cannot draw the picture's text")
                            : MOTE_OK;
}
