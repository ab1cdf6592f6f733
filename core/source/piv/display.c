#include "core/source/piv/display.h"

#include "core/piv/shapes.h"
#include "core/source/look.h"

#include <stdlib.h>

const mote_port_type piv_ports[PIV_PORTS] = {MOTE_PORT_GRID, MOTE_PORT_SHAPES, MOTE_PORT_GRID,
                                             MOTE_PORT_GRID, MOTE_PORT_GRID};
const char *const piv_facts[] = {"device", "pair", "outcome", "motion", "inspected", NULL};

#define FIELD(type, field) MOTE_SETTING_##type, offsetof(display_settings, field)

static const mote_setting table[] = {
    {"arrow-scale", FIELD(REAL, arrow_scale), 0, 1e6, NULL, NULL,
     "Length of the arrows; at 1, the faster ones reach to their neighbours"},
    {"arrow-step", FIELD(INTEGER, arrow_step), 0, 65536, NULL, NULL,
     "Draw an arrow at every so many vectors; 0 keeps them to about fifty across"},
    {"statistics", FIELD(FLAG, statistics), 0, 0, NULL, NULL,
     "Measure every pair, and give the mean flow and its fluctuations in the Statistics output"},
    {"inspect", FIELD(FLAG, inspect), 0, 0, NULL, NULL,
     "Show the correlation plane of the vector nearest to the point"},
    {"point", FIELD(LIST, point), -1e30, 1e30, NULL, NULL, "Where to inspect"},
    {0}};

const mote_setting *display_setting_table(void)
{
    return table;
}

void default_display_settings(void *settings)
{
    *(display_settings *)settings = (display_settings){.arrow_scale = 1};
}

void default_piv_settings(void *settings)
{
    mote_piv_default_settings(settings);
}

mote_status display_read_settings(const mote_source *source, piv_display *display,
                                  mote_error *error)
{
    display_settings defaults;
    default_display_settings(&defaults);
    display->settings = defaults;
    return source_apply(source, table, &defaults, &display->settings, error);
}

static mote_piv_window picked_window(const piv_display *display, const mote_piv *piv)
{
    const double *point = display->settings.point.values;
    return mote_piv_nearest_window(piv, point[0], point[1]);
}

void display_nothing(mote_source *source)
{
    for (int port = 0; port < PIV_PORTS; port++)
        source_publish(source, port, NULL);
    for (const char *const *fact = piv_facts; *fact; fact++)
        source_set_fact(source, *fact, "%s", "");
}

static void publish_blank(mote_source *source, int port, mote_dataset grid, const char *first,
                          const char *second)
{
    uint8_t *black = calloc(mote_dataset_count(&grid, MOTE_ON_POINTS), 1);
    grid.arrays = (const mote_array[]){{first, "", MOTE_UINT8, MOTE_ON_POINTS, 1, black},
                                       {second, "", MOTE_UINT8, MOTE_ON_POINTS, 1, black}};
    grid.array_count = !black ? 0 : second ? 2 : 1;
    (void)source_publish_copy(source, port, &grid, NULL);
    free(black);
}

void display_failure(mote_source *source, const piv_display *display, const mote_piv *piv,
                     const char *cause)
{
    const mote_piv_window picked = picked_window(display, piv);
    publish_blank(source, PORT_FRAMES, frame_grid(piv), "first_frame", "second_frame");
    if (display->settings.inspect)
        publish_blank(source, PORT_CORRELATION, inset_grid(piv, &picked), "correlation", NULL);
    if (display->usual_speed == 0)
        look_set_scale(source, "first_frame", (scale_look){.preset = "Grayscale", .high = 1});
    source_set_fact(source, "outcome", "%s", cause);
}

mote_status display_shapes(mote_source *source, const piv_display *display, const mote_piv *piv,
                           mote_error *error)
{
    const mote_piv_window picked = picked_window(display, piv);
    const mote_dataset vectors = vector_grid(piv), frames = frame_grid(piv);
    const mote_dataset inset = inset_grid(piv, &picked);
    display_nothing(source);
    source_set_fact(source, "device", "%s", mote_piv_device_name(piv));
    if (display->settings.inspect)
        MOTE_TRY(source_publish_copy(source, PORT_CORRELATION, &inset, error));
    if (display->settings.statistics)
        MOTE_TRY(source_publish_copy(source, PORT_STATISTICS, &vectors, error));
    MOTE_TRY(source_publish_copy(source, PORT_FRAMES, &frames, error));
    return source_publish_copy(source, PORT_VECTORS, &vectors, error);
}

static void describe_vector(mote_source *source, const mote_dataset *vectors, size_t point)
{
    static const char *const outcomes[] = {"measured", "replaced", "masked"};
    source_set_fact(source, "inspected", "%s, peak ratio %.2f",
                    outcomes[((const uint8_t *)values_of(vectors, "flag"))[point]],
                    ((const float *)values_of(vectors, "peak_ratio"))[point]);
}

mote_status display_vectors(mote_source *source, const piv_display *display, mote_piv *piv,
                            const measured_vectors *measured, mote_error *error)
{
    const mote_dataset *grid = measured->vectors->datasets[0];
    const mote_piv_diagnostics *found = &measured->diagnostics;
    const mote_piv_window window = picked_window(display, piv);
    const bool inspects = display->settings.inspect;
    if (inspects)
        describe_vector(source, grid, window.point);
    source_set_fact(source, "outcome", "%zu good, %zu replaced, %zu masked", found->measured,
                    found->replaced, found->masked);
    source_set_fact(source, "motion", "mean %.1f px, up to %.1f px", found->mean_displacement,
                    found->largest_displacement);
    choose_ports(source, display);
    source_publish(source, PORT_VECTORS, snapshot_retain(measured->vectors));
    mote_snapshot *arrows = NULL;
    MOTE_TRY(draw_arrows(display, grid, inspects ? &window : NULL, &arrows, error));
    source_publish(source, PORT_ARROWS, arrows);
    return inspects ? publish_inset(source, piv, &window, error) : MOTE_OK;
}
