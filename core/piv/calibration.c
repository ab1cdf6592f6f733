#include "core/piv/calibration.h"

#include <math.h>

enum { UNKNOWNS = 8, NUMBERS_PER_POINT = 4, MOST_GROWTH = 6 };

static mote_status choose_region(const mote_list *list, int width, int height, pixel_region *region,
                                 mote_error *error)
{
    *region = (pixel_region){0, 0, width, height};
    if (list->count == 0)
        return MOTE_OK;
    if (list->count != 4)
        return MOTE_FAIL(error, MOTE_BAD_SETTING, "region takes left, top, width and height");
    const double *given = list->values;
    *region = (pixel_region){(int)given[0], (int)given[1], (int)given[2], (int)given[3]};
    if (region->left + region->width > width || region->top + region->height > height)
        return MOTE_FAIL(error, MOTE_BAD_SETTING,
                         "the region of %dx%d px at %d,%d reaches outside the %dx%d image",
                         region->width, region->height, region->left, region->top, width, height);
    return MOTE_OK;
}

static mote_status choose_scale(const mote_piv_settings *settings, double *scale, mote_error *error)
{
    const mote_list *points = &settings->scale_points;
    *scale = settings->scale > 0 ? settings->scale : 1;
    if (points->count == 0)
        return MOTE_OK;
    if (settings->scale > 0)
        return MOTE_FAIL(error, MOTE_BAD_SETTING, "give either scale or scale-points, not both");
    const double across = points->values[2] - points->values[0];
    const double down = points->values[3] - points->values[1];
    const double pixels = sqrt(across * across + down * down);
    if (points->count != 5 || pixels < 1 || points->values[4] <= 0)
        return MOTE_FAIL(error, MOTE_BAD_SETTING,
                         "scale-points takes the column and row of two different points, then the "
                         "distance between them");
    *scale = points->values[4] / pixels;
    return MOTE_OK;
}

bool project_point(const double matrix[9], double x, double y, double projected[2])
{
    const double depth = matrix[6] * x + matrix[7] * y + matrix[8];
    if (!(depth > 0))
        return false;
    projected[0] = (matrix[0] * x + matrix[1] * y + matrix[2]) / depth;
    projected[1] = (matrix[3] * x + matrix[4] * y + matrix[5]) / depth;
    return true;
}

typedef struct {
    double at[9];
} matrix3;

static matrix3 product(matrix3 a, matrix3 b)
{
    matrix3 result = {{0}};
    for (int i = 0; i < 9; i++)
        for (int k = 0; k < 3; k++)
            result.at[i] += a.at[i / 3 * 3 + k] * b.at[k * 3 + i % 3];
    return result;
}

static double cofactor(matrix3 a, int row, int column)
{
    const int top = (row + 1) % 3 * 3, bottom = (row + 2) % 3 * 3;
    const int left = (column + 1) % 3, right = (column + 2) % 3;
    return a.at[top + left] * a.at[bottom + right] - a.at[top + right] * a.at[bottom + left];
}

static double determinant(matrix3 a)
{
    return a.at[0] * cofactor(a, 0, 0) + a.at[1] * cofactor(a, 0, 1) + a.at[2] * cofactor(a, 0, 2);
}

static matrix3 inverse(matrix3 a)
{
    matrix3 result;
    for (int i = 0; i < 9; i++)
        result.at[i] = cofactor(a, i % 3, i / 3) / determinant(a);
    return result;
}

/* Moves the points at `offset` in each record to zero mean and unit size (Hartley, 1997). */
static matrix3 normalisation(const mote_list *points, int offset)
{
    const int count = points->count / NUMBERS_PER_POINT;
    double mean[2] = {0, 0};
    double variance = 0;
    for (int i = 0; i < 2 * count; i++)
        mean[i % 2] += points->values[i / 2 * NUMBERS_PER_POINT + offset + i % 2] / count;
    for (int i = 0; i < 2 * count; i++) {
        double away = points->values[i / 2 * NUMBERS_PER_POINT + offset + i % 2] - mean[i % 2];
        variance += away * away / count;
    }
    const double factor = variance > 0 ? 1 / sqrt(variance) : 1;
    return (matrix3){{factor, 0, -factor * mean[0], 0, factor, -factor * mean[1], 0, 0, 1}};
}

/* Gauss-Jordan elimination; normal equations need no pivoting. The last column gets the answer. */
static bool solve(double system[UNKNOWNS][UNKNOWNS + 1])
{
    for (int pivot = 0; pivot < UNKNOWNS; pivot++) {
        if (system[pivot][pivot] < 1e-9)
            return false;
        for (int column = UNKNOWNS; column >= pivot; column--)
            system[pivot][column] /= system[pivot][pivot];
        for (int row = 0; row < UNKNOWNS; row++)
            for (int column = UNKNOWNS; column >= pivot && row != pivot; column--)
                system[row][column] -= system[row][pivot] * system[pivot][column];
    }
    return true;
}

/* The least-squares homography from the target to the image. Its depth is 1 amid the points. */
static bool fit_homography(const mote_list *points, matrix3 *to_image)
{
    const matrix3 from_image = normalisation(points, 0);
    const matrix3 from_target = normalisation(points, 2);
    double system[UNKNOWNS][UNKNOWNS + 1] = {{0}};
    for (int i = 0; i < points->count; i += NUMBERS_PER_POINT) {
        double p[2] = {0, 0};
        double t[2] = {0, 0};
        project_point(from_image.at, points->values[i], points->values[i + 1], p);
        project_point(from_target.at, points->values[i + 2], points->values[i + 3], t);
        const double equations[2][UNKNOWNS + 1] = {
            {t[0], t[1], 1, 0, 0, 0, -p[0] * t[0], -p[0] * t[1], p[0]},
            {0, 0, 0, t[0], t[1], 1, -p[1] * t[0], -p[1] * t[1], p[1]}};
        for (int row = 0; row < UNKNOWNS; row++)
            for (int column = 0; column <= UNKNOWNS; column++)
                system[row][column] += equations[0][row] * equations[0][column] +
                                       equations[1][row] * equations[1][column];
    }
    if (!solve(system))
        return false;
    matrix3 fitted = {.at[UNKNOWNS] = 1};
    for (int i = 0; i < UNKNOWNS; i++)
        fitted.at[i] = system[i][UNKNOWNS];
    *to_image = product(inverse(from_image), product(fitted, from_target));
    return fabs(determinant(fitted)) > 1e-4;
}

/* A mistyped point would bend every vector, so all of them must agree with the fit. */
static mote_status check_fit(const mote_list *points, matrix3 to_image, mote_error *error)
{
    const double tolerance = 5;
    for (int i = 0; i < points->count; i += NUMBERS_PER_POINT) {
        const double *point = points->values + i;
        double fitted[2];
        if (!project_point(to_image.at, point[2], point[3], fitted) ||
            fmax(fabs(fitted[0] - point[0]), fabs(fitted[1] - point[1])) > tolerance)
            return MOTE_FAIL(error, MOTE_BAD_SETTING,
                             "homography: no view of a plane puts all the points within %d px; "
                             "check their values and their order",
                             (int)tolerance);
    }
    return MOTE_OK;
}

static bool bound_region(matrix3 to_target, pixel_region region, double low[2], double high[2])
{
    low[0] = low[1] = INFINITY;
    high[0] = high[1] = -INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        double point[2];
        if (!project_point(to_target.at, corner & 1 ? region.width - 1 : 0,
                           corner & 2 ? region.height - 1 : 0, point))
            return false;
        for (int axis = 0; axis < 2; axis++) {
            low[axis] = fmin(low[axis], point[axis]);
            high[axis] = fmax(high[axis], point[axis]);
        }
    }
    return true;
}

/* The working image covers all that the region sees, with pixels as large as amid the target. */
static mote_status rectify(const mote_list *points, calibration *view, mote_error *error)
{
    matrix3 to_image;
    if (points->count % NUMBERS_PER_POINT != 0 || points->count < 4 * NUMBERS_PER_POINT ||
        !fit_homography(points, &to_image))
        return MOTE_FAIL(error, MOTE_BAD_SETTING,
                         "homography takes column, row, x and y of at least four points, no three "
                         "of which lie on a line");
    MOTE_TRY(check_fit(points, to_image, error));
    const pixel_region region = view->region;
    to_image = product((matrix3){{1, 0, -region.left, 0, 1, -region.top, 0, 0, 1}}, to_image);
    view->scale = 1 / sqrt(fabs(determinant(to_image)));
    double low[2];
    double high[2];
    const bool is_bounded = bound_region(inverse(to_image), region, low, high);
    const double width = round((high[0] - low[0]) / view->scale) + 1;
    const double height = round((high[1] - low[1]) / view->scale) + 1;
    if (!is_bounded || fmax(width, height) > LONGEST_SIDE || region.width < 8 ||
        region.height < 8 || width * height > MOST_GROWTH * (double)region.width * region.height)
        return MOTE_FAIL(error, MOTE_BAD_SETTING,
                         "homography: the view is too oblique to rectify; check the points, or set "
                         "a region around the target");
    view->width = (int)width;
    view->height = (int)height;
    view->left_x = low[0];
    view->top_y = high[1];
    const matrix3 to_camera =
        product(to_image, (matrix3){{view->scale, 0, low[0], 0, -view->scale, high[1], 0, 0, 1}});
    for (int i = 0; i < 9; i++)
        view->to_camera[i] = to_camera.at[i];
    return MOTE_OK;
}

mote_status calibrate(const mote_piv_settings *settings, int width, int height, calibration *view,
                      mote_error *error)
{
    const bool is_scaled = settings->scale > 0 || settings->scale_points.count > 0;
    *view = (calibration){.is_rectified = settings->homography.count > 0};
    view->has_scale = is_scaled || view->is_rectified;
    MOTE_TRY(choose_region(&settings->region, width, height, &view->region, error));
    if (view->is_rectified && (is_scaled || settings->origin.count > 0))
        return MOTE_FAIL(error, MOTE_BAD_SETTING,
                         "a homography fixes the scale and the origin; leave those settings out");
    if (view->is_rectified)
        return rectify(&settings->homography, view, error);
    if (settings->origin.count != 0 && settings->origin.count != 2)
        return MOTE_FAIL(error, MOTE_BAD_SETTING, "origin takes a column and a row");
    MOTE_TRY(choose_scale(settings, &view->scale, error));
    const double origin_column = settings->origin.count ? settings->origin.values[0] : 0;
    const double origin_row = settings->origin.count ? settings->origin.values[1] : height - 1;
    view->width = view->region.width;
    view->height = view->region.height;
    view->left_x = (view->region.left - origin_column) * view->scale;
    view->top_y = (origin_row - view->region.top) * view->scale;
    return MOTE_OK;
}
