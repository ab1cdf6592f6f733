/* The correlation plane of a picked vector, laid over the frames like a magnifying glass. */
#include "core/piv/shapes.h"
#include "core/source/piv/display.h"

#include <math.h>

static const double SHARE_OF_FRAME = 0.4;

mote_dataset inset_grid(const mote_piv *piv, const mote_piv_window *window)
{
    const mote_dataset frames = frame_grid(piv);
    mote_dataset inset = correlation_grid(piv);
    const double pixel = frames.spacing[0];
    const double spacing = SHARE_OF_FRAME * pixel * fmin(frames.points[0], frames.points[1]) /
                           fmax(inset.points[0], inset.points[1]);
    const double width = spacing * (inset.points[0] - 1), height = spacing * (inset.points[1] - 1);
    const bool has_room_right = window->centre[0] < frames.origin[0] + frames.points[0] * pixel / 2;
    const double highest = frames.origin[1] + (frames.points[1] - 1) * pixel - height;
    inset.origin[0] =
        window->centre[0] + (has_room_right ? window->extent[0] : -window->extent[0] - width);
    inset.origin[1] = fmin(fmax(window->centre[1] - height / 2, frames.origin[1]), highest);
    inset.origin[2] = -frames.origin[2];
    inset.spacing[0] = inset.spacing[1] = inset.spacing[2] = spacing;
    inset.length_unit = frames.length_unit;
    return inset;
}

/* The inset's coordinates are those of the view, so an array keeps the plane's own. */
static mote_status publish_plane(mote_source *source, const mote_dataset *plane, mote_dataset inset,
                                 arena *scratch, mote_error *error)
{
    float *shifts = NULL;
    ARENA_NEW(scratch, shifts, 3 * mote_dataset_count(plane, MOTE_ON_POINTS), error);
    const mote_array arrays[] = {plane->arrays[0],
                                 {"displacement", "px", MOTE_FLOAT32, MOTE_ON_POINTS, 3, shifts}};
    for (int row = 0; row < plane->points[1]; row++)
        for (int column = 0; column < plane->points[0]; column++, shifts += 3) {
            shifts[0] = (float)(plane->origin[0] + column);
            shifts[1] = (float)(plane->origin[1] + row);
        }
    inset.arrays = arrays;
    inset.array_count = 2;
    return source_publish_copy(source, PORT_CORRELATION, &inset, error);
}

mote_status publish_inset(mote_source *source, mote_piv *piv, const mote_piv_window *window,
                          mote_error *error)
{
    mote_snapshot *plane = NULL;
    MOTE_TRY(mote_piv_correlation_plane(piv, window->centre[0], window->centre[1], &plane, error));
    arena scratch = {0};
    const mote_status status =
        publish_plane(source, plane->datasets[0], inset_grid(piv, window), &scratch, error);
    arena_free(&scratch);
    mote_snapshot_release(plane);
    return status;
}
