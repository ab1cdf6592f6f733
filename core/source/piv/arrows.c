/* Arrows that need no Glyph filter. Each is centred on its vector, as the measurement is. */
#include "core/source/piv/display.h"

#include <math.h>

enum { ARROWS_ACROSS = 50, ARROW_SEGMENTS = 3, OUTLINE_SEGMENTS = 4 };
enum { ENDS, SPEED, FLAG, ARRAY_COUNT };

typedef struct {
    const float *speeds;
    const uint8_t *flags;
    mote_dataset *table;
    double *ends;
    float *segment_speeds;
    uint8_t *segment_flags;
} drawing;

static void add_segment(drawing *drawn, size_t point, double x0, double y0, double x1, double y1)
{
    const size_t row = drawn->table->rows++;
    double *ends = drawn->ends + 6 * row;
    ends[0] = x0;
    ends[1] = y0;
    ends[3] = x1;
    ends[4] = y1;
    drawn->segment_speeds[row] = drawn->speeds[point];
    drawn->segment_flags[row] = drawn->flags[point];
}

static void add_arrow(drawing *drawn, size_t point, double x, double y, double dx, double dy)
{
    const double head_length = 0.3, head_width = 0.13;
    const double tip_x = x + dx / 2, tip_y = y + dy / 2;
    add_segment(drawn, point, x - dx / 2, y - dy / 2, tip_x, tip_y);
    for (int side = -1; side <= 1; side += 2)
        add_segment(drawn, point, tip_x - head_length * dx - side * head_width * dy,
                    tip_y - head_length * dy + side * head_width * dx, tip_x, tip_y);
}

static void add_outline(drawing *drawn, const mote_piv_window *window)
{
    const double left = window->centre[0] - window->extent[0] / 2;
    const double bottom = window->centre[1] - window->extent[1] / 2;
    const double right = left + window->extent[0], top = bottom + window->extent[1];
    add_segment(drawn, window->point, left, bottom, right, bottom);
    add_segment(drawn, window->point, right, bottom, right, top);
    add_segment(drawn, window->point, right, top, left, top);
    add_segment(drawn, window->point, left, top, left, bottom);
}

static mote_status start_drawing(const mote_dataset *vectors, size_t most, arena *memory,
                                 drawing *drawn, mote_error *error)
{
    mote_array *arrays = NULL;
    *drawn = (drawing){.speeds = values_of(vectors, "speed"), .flags = values_of(vectors, "flag")};
    ARENA_NEW(memory, drawn->table, 1, error);
    ARENA_NEW(memory, drawn->ends, 6 * most, error);
    ARENA_NEW(memory, drawn->segment_speeds, most, error);
    ARENA_NEW(memory, drawn->segment_flags, most, error);
    ARENA_NEW(memory, arrays, ARRAY_COUNT, error);
    const char *unit = arena_format(memory, "%s", mote_dataset_find(vectors, "speed")->unit);
    arrays[ENDS] = (mote_array){"ends", "", MOTE_FLOAT64, MOTE_ON_ROWS, 6, drawn->ends};
    arrays[SPEED] =
        (mote_array){"speed", unit, MOTE_FLOAT32, MOTE_ON_ROWS, 1, drawn->segment_speeds};
    arrays[FLAG] = (mote_array){"flag", "", MOTE_UINT8, MOTE_ON_ROWS, 1, drawn->segment_flags};
    *drawn->table = (mote_dataset){
        .name = "arrows", .kind = MOTE_TABLE, .array_count = ARRAY_COUNT, .arrays = arrays};
    return MOTE_OK;
}

static void add_arrows(drawing *drawn, const mote_dataset *vectors, int step, double factor)
{
    const float *velocity = values_of(vectors, "velocity");
    for (int row = 0; row < vectors->points[1]; row += step)
        for (int column = 0; column < vectors->points[0]; column += step) {
            const size_t point = (size_t)row * vectors->points[0] + column;
            if (drawn->flags[point] != MOTE_VECTOR_MASKED)
                add_arrow(drawn, point, vectors->origin[0] + column * vectors->spacing[0],
                          vectors->origin[1] + row * vectors->spacing[1],
                          factor * velocity[3 * point], factor * velocity[3 * point + 1]);
        }
}

mote_status draw_arrows(const piv_display *display, const mote_dataset *vectors,
                        const mote_piv_window *picked, mote_snapshot **arrows, mote_error *error)
{
    const int *points = vectors->points;
    const int step = display->settings.arrow_step
                         ? (int)display->settings.arrow_step
                         : (int)fmax(1, round(fmax(points[0], points[1]) / ARROWS_ACROSS));
    const double room = step * fmin(vectors->spacing[0], vectors->spacing[1]);
    const double speed = display->usual_speed;
    const size_t most = (size_t)(points[0] / step + 1) * (points[1] / step + 1);
    arena memory = {0};
    drawing drawn;
    const mote_status status =
        start_drawing(vectors, most * ARROW_SEGMENTS + OUTLINE_SEGMENTS, &memory, &drawn, error);
    if (status != MOTE_OK) {
        arena_free(&memory);
        return status;
    }
    add_arrows(&drawn, vectors, step, speed > 0 ? display->settings.arrow_scale * room / speed : 0);
    if (picked)
        add_outline(&drawn, picked);
    return snapshot_adopt(drawn.table, &memory, arrows, error);
}
