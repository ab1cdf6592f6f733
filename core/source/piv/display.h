/* What both PIV sources show of a result: arrows, frames, one window's correlation, and facts. */
#ifndef MOTE_SOURCE_PIV_DISPLAY_H
#define MOTE_SOURCE_PIV_DISPLAY_H

#include "core/source/source.h"
#include "mote/inspect.h"

enum { PORT_VECTORS, PORT_ARROWS, PORT_FRAMES, PORT_CORRELATION, PORT_STATISTICS, PIV_PORTS };

extern const mote_port_type piv_ports[PIV_PORTS];
extern const char *const piv_facts[];

/* None of these changes a result. */
typedef struct {
    double arrow_scale;
    int64_t arrow_step;
    bool statistics, inspect;
    mote_list point;
} display_settings;

const mote_setting *display_setting_table(void);
void default_display_settings(void *settings);
void default_piv_settings(void *settings);

/* Entries of a list of mote_source_table. */
#define PIV_TABLES                                                                                 \
    {"piv", mote_piv_setting_table, sizeof(mote_piv_settings), default_piv_settings},              \
        {"device", mote_device_setting_table, sizeof(mote_device_settings), NULL},                 \
    {                                                                                              \
        "display", display_setting_table, sizeof(display_settings), default_display_settings       \
    }

typedef struct {
    display_settings settings;
    double usual_speed; /* which the arrows are scaled by; 0 until display_adapt has seen a flow */
} piv_display;

mote_status display_read_settings(const mote_source *source, piv_display *display,
                                  mote_error *error);

/* Empties the ports and the facts, and keeps the times. */
void display_nothing(mote_source *source);

/* The ports keep the shapes that the viewer has been promised. The images become black, because
 * one without arrays makes the viewer bury the cause under errors of its own. */
void display_failure(mote_source *source, const piv_display *display, const mote_piv *piv,
                     const char *cause);

/* Leaves only shapes on the ports. */
mote_status display_shapes(mote_source *source, const piv_display *display, const mote_piv *piv,
                           mote_error *error);

/* Fits the length of arrows and the ranges of colours to one result. They then hold for all. */
mote_status display_adapt(mote_source *source, piv_display *display, const mote_dataset *vectors,
                          const mote_dataset *frames, mote_error *error);

typedef struct {
    mote_snapshot *vectors;
    mote_piv_diagnostics diagnostics;
} measured_vectors;

/* Publishes the vectors, and all that goes with them but the frames. If the settings ask to inspect
 * a window, these must be the engine's latest vectors. */
mote_status display_vectors(mote_source *source, const piv_display *display, mote_piv *piv,
                            const measured_vectors *measured, mote_error *error);

/* ---- colours.c ---- */

void choose_ports(mote_source *source, const piv_display *display);

/* ---- arrows.c ---- */

/* Arrows as line segments, and the outline of `picked` unless that is NULL. */
mote_status draw_arrows(const piv_display *display, const mote_dataset *vectors,
                        const mote_piv_window *picked, mote_snapshot **arrows, mote_error *error);

/* ---- inset.c ---- */

/* Where the correlation plane shows: enlarged, and beside its window. */
mote_dataset inset_grid(const mote_piv *piv, const mote_piv_window *window);
mote_status publish_inset(mote_source *source, mote_piv *piv, const mote_piv_window *window,
                          mote_error *error);

static inline const void *values_of(const mote_dataset *dataset, const char *name)
{
    return mote_dataset_find(dataset, name)->values;
}

#endif
