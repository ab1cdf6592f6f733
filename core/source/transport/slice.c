/* Rays cross the plane in rows. Neighbouring rows that meet the same cells are joined by
 * trapezoids, and rows are added between those that differ or where an edge bends. */
#include "core/source/transport/geometry.h"

#include <stdlib.h>
#include <string.h>

enum { BANDS = 128, MOST_HALVINGS = 7, MOST_PIECES = 1500000 };

/* In cm. Keeps rays out of the planes of surfaces, which lie at round numbers. */
static const double nudge = 1.37e-6;

typedef struct {
    char *bytes;
    size_t size, room;
} growing;

typedef struct {
    double height;
    growing pieces;
} row;

typedef struct {
    const transport_model *model;
    sectioner cutter;
    vector3 corner, across, up, aside;
    double width, height, tolerance;
    int halvings;
    row rows[MOST_HALVINGS + 2], *scanned;
    growing faces, materials, cells, lines;
    bool has_failed;
} slicer;

static void append(slicer *slice, growing *list, const void *item, size_t size)
{
    if (list->size + size > list->room) {
        char *larger = realloc(list->bytes, 2 * list->room + 64 * size);
        slice->has_failed |= !larger;
        if (!larger)
            return;
        list->bytes = larger;
        list->room = 2 * list->room + 64 * size;
    }
    memcpy(list->bytes + list->size, item, size);
    list->size += size;
}

/* ---- Rows ---- */

static section_piece *pieces_of(const row *line)
{
    return (section_piece *)line->pieces.bytes;
}

static size_t count_of(const row *line)
{
    return line->pieces.size / sizeof(section_piece);
}

static bool hold_the_same(const section_piece *first, const section_piece *second)
{
    return first->cell == second->cell && first->material == second->material;
}

static void take_piece(void *context, const section_piece *piece)
{
    slicer *slice = context;
    row *line = slice->scanned;
    section_piece *last = count_of(line) ? pieces_of(line) + count_of(line) - 1 : NULL;
    if (last && (hold_the_same(last, piece) || piece->end - piece->start < nudge))
        last->end = piece->end;
    else if (piece->end - piece->start >= nudge)
        append(slice, &line->pieces, piece, sizeof *piece);
}

static void scan(slicer *slice, double height, row *line)
{
    line->height = height;
    line->pieces.size = 0;
    slice->scanned = line;
    const vector3 start = vector_step(vector_step(slice->corner, nudge, slice->aside),
                                      fmin(height + nudge, slice->height - nudge), slice->up);
    section_ray(&slice->cutter, (plain_ray){start, slice->across}, slice->width, take_piece, slice);
}

static bool are_alike(const row *low, const row *high)
{
    bool alike = count_of(low) == count_of(high);
    for (size_t i = 0; alike && i < count_of(low); i++)
        alike = hold_the_same(&pieces_of(low)[i], &pieces_of(high)[i]);
    return alike;
}

static bool is_straight(const slicer *slice, const row *low, const row *middle, const row *high)
{
    bool straight = are_alike(low, middle) && are_alike(middle, high);
    for (size_t i = 0; straight && i < count_of(low); i++)
        straight = fabs((pieces_of(low)[i].end + pieces_of(high)[i].end) / 2 -
                        pieces_of(middle)[i].end) < slice->tolerance;
    return straight;
}

/* ---- Shapes ---- */

static void add_corner(slicer *slice, growing *shapes, double along, double height)
{
    const vector3 at =
        vector_step(vector_step(slice->corner, along, slice->across), height, slice->up);
    append(slice, shapes, (float[]){(float)at.at[0], (float)at.at[1], (float)at.at[2]},
           3 * sizeof(float));
}

/* Fills the band from `low` up to `top`, where the same cells lie as in `high`. */
static void join_rows(slicer *slice, const row *low, const row *high, double top)
{
    for (size_t i = 0; i < count_of(low); i++) {
        const section_piece *below = &pieces_of(low)[i], *above = &pieces_of(high)[i];
        if (i > 0 && below->material != below[-1].material) {
            add_corner(slice, &slice->lines, below->start, low->height);
            add_corner(slice, &slice->lines, above->start, top);
        }
        if (below->cell == MARK_OUTSIDE)
            continue;
        add_corner(slice, &slice->faces, below->start, low->height);
        add_corner(slice, &slice->faces, below->end, low->height);
        add_corner(slice, &slice->faces, above->end, top);
        add_corner(slice, &slice->faces, above->start, top);
        append(slice, &slice->materials, &(int32_t){material_id(slice->model, below)}, 4);
        append(slice, &slice->cells, &(int32_t){cell_id(slice->model, below)}, 4);
    }
}

static void outline_step(slicer *slice, const row *low, const row *high)
{
    for (size_t i = 0, j = 0; i < count_of(low) && j < count_of(high);) {
        const section_piece *below = &pieces_of(low)[i], *above = &pieces_of(high)[j];
        const double start = fmax(below->start, above->start), end = fmin(below->end, above->end);
        if (below->material != above->material && end - start > nudge) {
            add_corner(slice, &slice->lines, start, high->height);
            add_corner(slice, &slice->lines, end, high->height);
        }
        i += below->end == end;
        j += above->end == end;
    }
}

static void fill_band(slicer *slice, const row *low, const row *high, int depth)
{
    if (depth < slice->halvings) {
        row *middle = &slice->rows[2 + depth];
        scan(slice, (low->height + high->height) / 2, middle);
        if (!is_straight(slice, low, middle, high)) {
            fill_band(slice, low, middle, depth + 1);
            fill_band(slice, middle, high, depth + 1);
            return;
        }
    }
    const bool alike = are_alike(low, high);
    join_rows(slice, low, alike ? high : low, high->height);
    if (!alike)
        outline_step(slice, low, high);
}

/* ---- The plane ---- */

static void lay_out(slicer *slice, const model_frame *frame, const slice_plane *plane)
{
    const vector3 normal = plane->normal;
    const vector3 sky = fabs(normal.at[2]) < 0.9 ? (vector3){{0, 0, 1}} : (vector3){{0, 1, 0}};
    const vector3 up = vector_step(sky, -vector_dot(sky, normal), normal);
    slice->up = vector_step((vector3){{0}}, 1 / vector_length(up), up);
    for (int axis = 0; axis < 3; axis++)
        slice->across.at[axis] = slice->up.at[(axis + 1) % 3] * normal.at[(axis + 2) % 3] -
                                 slice->up.at[(axis + 2) % 3] * normal.at[(axis + 1) % 3];
    vector3 middle;
    for (int axis = 0; axis < 3; axis++) {
        const double side = frame->upper[axis] - frame->lower[axis];
        middle.at[axis] = frame->lower[axis] + side / 2;
        slice->width += side * fabs(slice->across.at[axis]);
        slice->height += side * fabs(slice->up.at[axis]);
    }
    const double depth = vector_dot(vector_minus(middle, plane->origin), normal);
    slice->aside = vector_step((vector3){{0}}, depth < -nudge ? -1 : 1, normal);
    middle = vector_step(middle, -depth, normal);
    if (plane->width > 0) {
        middle = plane->origin;
        slice->width = slice->height = plane->width;
    }
    slice->corner = vector_step(vector_step(middle, -slice->width / 2, slice->across),
                                -slice->height / 2, slice->up);
}

/* An intricate model gets fewer rows, so that it can still be drawn. */
static void choose_detail(slicer *slice)
{
    enum { SAMPLES = 16 };
    size_t pieces = 0;
    for (int i = 0; i < SAMPLES; i++) {
        scan(slice, slice->height * (i + 0.382) / SAMPLES, &slice->rows[0]);
        pieces += count_of(&slice->rows[0]) * (BANDS / SAMPLES);
    }
    slice->halvings = MOST_HALVINGS;
    while (slice->halvings > 2 && pieces << slice->halvings > MOST_PIECES)
        slice->halvings--;
    slice->tolerance = 2 * slice->height / (BANDS << slice->halvings);
}

static mote_status publish(const slicer *slice, mote_snapshot **faces, mote_snapshot **outlines,
                           mote_error *error)
{
    const mote_array arrays[] = {
        {"corners", "cm", MOTE_FLOAT32, MOTE_ON_ROWS, 12, slice->faces.bytes},
        {"material", "", MOTE_INT32, MOTE_ON_ROWS, 1, slice->materials.bytes},
        {"cell", "", MOTE_INT32, MOTE_ON_ROWS, 1, slice->cells.bytes},
        {"ends", "cm", MOTE_FLOAT32, MOTE_ON_ROWS, 6, slice->lines.bytes}};
    mote_dataset table = {.name = "slice",
                          .kind = MOTE_TABLE,
                          .length_unit = "cm",
                          .rows = slice->cells.size / sizeof(int32_t),
                          .array_count = 3,
                          .arrays = arrays};
    MOTE_TRY(snapshot_copy(&(const mote_dataset *){&table}, 1, faces, error));
    table.name = "outlines";
    table.rows = slice->lines.size / (6 * sizeof(float));
    table.array_count = 1;
    table.arrays = &arrays[3];
    return snapshot_copy(&(const mote_dataset *){&table}, 1, outlines, error);
}

mote_status draw_slice(const transport_model *model, const model_frame *frame,
                       const slice_plane *plane, mote_snapshot **faces, mote_snapshot **outlines,
                       mote_error *error)
{
    arena memory = {0};
    slicer slice = {.model = model};
    mote_status status = sectioner_create(model, &memory, &slice.cutter, error);
    if (status == MOTE_OK) {
        lay_out(&slice, frame, plane);
        choose_detail(&slice);
        scan(&slice, 0, &slice.rows[0]);
        for (int band = 0; band < BANDS; band++) {
            scan(&slice, slice.height * (band + 1) / BANDS, &slice.rows[(band + 1) % 2]);
            fill_band(&slice, &slice.rows[band % 2], &slice.rows[(band + 1) % 2], 0);
        }
        status = slice.has_failed ? MOTE_FAIL(error, MOTE_NO_MEMORY, "out of memory")
                                  : publish(&slice, faces, outlines, error);
    }
    for (int i = 0; i < MOST_HALVINGS + 2; i++)
        free(slice.rows[i].pieces.bytes);
    free(slice.faces.bytes);
    free(slice.materials.bytes);
    free(slice.cells.bytes);
    free(slice.lines.bytes);
    arena_free(&memory);
    return status;
}
