#include "core/source/piv/pixels.h"

#include "core/io/image/picture.h"

#include <math.h>
#include <stdlib.h>

static float value_at(const mote_array *array, size_t index)
{
    switch (array->type) {
    case MOTE_UINT8:
        return ((const uint8_t *)array->values)[index];
    case MOTE_INT32:
        return (float)((const int32_t *)array->values)[index];
    case MOTE_FLOAT32:
        return ((const float *)array->values)[index];
    default:
        return (float)((const double *)array->values)[index];
    }
}

static float grey_at(const mote_array *array, size_t point)
{
    const size_t first = point * (size_t)array->components;
    if (array->components < 3)
        return value_at(array, first);
    return luma(value_at(array, first), value_at(array, first + 1), value_at(array, first + 2));
}

/* A grid's rows go upwards. */
static mote_image upside_down(const mote_dataset *grid, mote_pixel_type type, size_t size,
                              const void *values)
{
    const ptrdiff_t row_bytes = grid->points[0] * (ptrdiff_t)size;
    return (mote_image){grid->points[0], grid->points[1], type, -row_bytes,
                        (const char *)values + (grid->points[1] - 1) * row_bytes};
}

mote_status grid_as_image(const mote_dataset *grid, const char *role, const char *preferred,
                          arena *memory, mote_image *image, mote_error *error)
{
    /* Cells are refused, since GDAL's hold the rows mirrored, and a palette's indices as levels. */
    if (!grid || grid->kind != MOTE_REGULAR_GRID || grid->array_count == 0)
        return MOTE_FAIL(error, MOTE_BAD_INPUT,
                         "the %s must be an image with point data; open it with the PNG, TIFF or "
                         "JPEG Series Reader, or with Mote PIV. The GDAL Raster Reader turns a "
                         "picture upside down, which would mirror the flow",
                         role);
    if (grid->points[2] != 1)
        return MOTE_FAIL(error, MOTE_BAD_INPUT,
                         "the %s is %d points deep; take one plane of it with Extract Subset", role,
                         grid->points[2]);
    const mote_array *array = mote_dataset_find(grid, preferred);
    array = array ? array : grid->arrays;
    if (array->location != MOTE_ON_POINTS || array->type == MOTE_TEXT || array->components > 4)
        return MOTE_FAIL(error, MOTE_BAD_INPUT, "the %s's array %s is not grey or colour on points",
                         role, array->name);
    if (array->type == MOTE_UINT8 && array->components == 1) {
        *image = upside_down(grid, MOTE_PIXEL_UINT8, 1, array->values);
        return MOTE_OK;
    }
    const size_t count = mote_dataset_count(grid, MOTE_ON_POINTS);
    float *levels = NULL;
    ARENA_NEW(memory, levels, count, error);
    for (size_t point = 0; point < count; point++)
        levels[point] = grey_at(array, point);
    *image = upside_down(grid, MOTE_PIXEL_FLOAT32, sizeof(float), levels);
    return MOTE_OK;
}

static int by_value(const void *first, const void *second)
{
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* The first index along an axis whose point is not before `position`, or the number of points. */
static int index_from(const mote_dataset *grid, int axis, double position)
{
    const double index = ceil((position - grid->origin[axis]) / grid->spacing[axis]);
    return (int)fmin(fmax(index, 0), grid->points[axis]);
}

/* Along a row, the outline's crossings lead in and out by turns. */
static void fill_row(const double (*corners)[3], size_t count, const mote_dataset *grid, int row,
                     double *crossings, uint8_t *pixels)
{
    const double y = grid->origin[1] + row * grid->spacing[1];
    size_t crossed = 0;
    for (size_t i = 0; i < count; i++) {
        const double *from = corners[i], *to = corners[(i + 1) % count];
        if ((from[1] <= y) != (to[1] <= y))
            crossings[crossed++] = from[0] + (y - from[1]) / (to[1] - from[1]) * (to[0] - from[0]);
    }
    qsort(crossings, crossed, sizeof *crossings, by_value);
    for (size_t i = 0; i + 1 < crossed; i += 2)
        for (int x = index_from(grid, 0, crossings[i]); x < index_from(grid, 0, crossings[i + 1]);
             x++)
            pixels[(size_t)row * grid->points[0] + x] = UINT8_MAX;
}

static void fill_outline(const double (*corners)[3], size_t count, const mote_dataset *grid,
                         double *crossings, uint8_t *pixels)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        low = fmin(low, corners[i][1]);
        high = fmax(high, corners[i][1]);
    }
    /* A row more on each side, so that rounding leaves no seam between neighbouring outlines. */
    const int end = index_from(grid, 1, high + grid->spacing[1]);
    for (int row = index_from(grid, 1, low - grid->spacing[1]); row < end; row++)
        fill_row(corners, count, grid, row, crossings, pixels);
}

mote_status fill_outlines(const mote_dataset *outlines, const mote_dataset *grid, arena *memory,
                          mote_image *mask, mote_error *error)
{
    const mote_array *positions = mote_dataset_find(outlines, "position");
    const mote_array *cell_array = mote_dataset_find(outlines, "cell");
    if (!positions || positions->type != MOTE_FLOAT64 || positions->components != 3 ||
        !cell_array || cell_array->type != MOTE_INT32)
        return MOTE_FAIL(error, MOTE_BAD_INPUT, "the mask must be an image, polygons or outlines");
    const double(*corners)[3] = positions->values;
    const int32_t *cells = cell_array->values;
    uint8_t *pixels = NULL;
    double *crossings = NULL;
    ARENA_NEW(memory, pixels, mote_dataset_count(grid, MOTE_ON_POINTS), error);
    ARENA_NEW(memory, crossings, outlines->rows, error);
    for (size_t first = 0, end = 0; first < outlines->rows; first = end) {
        while (end < outlines->rows && cells[end] == cells[first])
            end++;
        fill_outline(corners + first, end - first, grid, crossings, pixels);
    }
    *mask = upside_down(grid, MOTE_PIXEL_UINT8, 1, pixels);
    return MOTE_OK;
}
