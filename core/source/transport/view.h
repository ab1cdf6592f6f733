/* Fills the ports from a study. Nothing here changes a result. */
#ifndef MOTE_SOURCE_TRANSPORT_VIEW_H
#define MOTE_SOURCE_TRANSPORT_VIEW_H

#include "core/source/transport/ports.h"
#include "core/source/transport/study.h"

typedef struct {
    char slice_origin[MOTE_TEXT_SIZE];
    mote_list slice_normal;
    double slice_width;
    int64_t volume_cells, tracks, fission_sites;
    bool probe;
    mote_list point;
    char export_file[MOTE_TEXT_SIZE];
} view_settings;

const mote_setting *view_setting_table(void);
void default_view_settings(void *settings);

/* What the ports were last made from. It starts as zeros. */
typedef struct {
    view_settings settings;
    slice_plane plane;
    int shapes;
    int64_t volume_cells;
    int mesh; /* its index among the results, or NONE */
    bool has_field;
    int tracked_start, tracked_batch;
    int64_t tracks;
} transport_view;

mote_status view_read_settings(transport_view *view, const mote_source *source, mote_error *error);

/* These three draw only what has changed. */
mote_status view_geometry(transport_view *view, mote_source *source, const study *present,
                          mote_error *error);
mote_status view_particles(transport_view *view, mote_source *source, const study *present,
                           bool is_running, mote_error *error);
mote_status view_probe(const transport_view *view, mote_source *source, const study *present,
                       mote_error *error);

/* Before the first active batch, the mesh comes from `preview` unless that is NULL. */
mote_status view_results(transport_view *view, mote_source *source, mote_transport *run,
                         mote_snapshot *preview, mote_error *error);

void view_no_results(transport_view *view, mote_source *source);

#endif
