#include "core/source/transport/study.h"

#include "core/io/openmc/read_model.h"
#include "core/transport/edit/edits.h"

#include <string.h>

static void forget_refusal(study *present)
{
    present->shapes += present->refused_surfaces != NULL;
    present->refused_surfaces = NULL;
    arena_free(&present->refused_memory);
}

static void close_run(study *present)
{
    mote_transport_close(present->run);
    present->run = NULL;
    model_free(&present->bare);
    forget_edits(&present->editable);
    forget_edits(&present->applied);
    forget_refusal(present);
    present->must_reopen = false;
    present->starts++;
    present->shapes++;
}

void study_close(study *present)
{
    close_run(present);
    forget_edits(&present->wanted);
}

static mote_status open_run(study *present, const mote_source *source, mote_error *error)
{
    static const mote_device_settings any_device;
    mote_device_settings device = any_device;
    const char *path = source_text(source, "file");
    close_run(present);
    if (!*path)
        return MOTE_FAIL(error, MOTE_BAD_SETTING, "set FileName to an OpenMC model");
    MOTE_TRY(source_apply(source, mote_device_setting_table(), &any_device, &device, error));
    device.ranks = source_ranks(source);
    const mote_status status =
        mote_transport_open(path, &present->settings, &device, &present->run, error);
    if (status != MOTE_OK) {
        (void)read_model_geometry(path, &present->bare, NULL);
        return status;
    }
    present->size = mote_transport_size(present->run);
    return list_editable(present->run, &present->editable, error);
}

static bool is_set_at_opening(const char *name)
{
    static const char *const later[] = {"particles", "batches", "inactive", "seed", "mesh", NULL};
    for (const char *const *each = later; *each; each++)
        if (strcmp(*each, name) == 0)
            return false;
    return true;
}

static bool opening_changed(const mote_source *source)
{
    for (const mote_setting *each = mote_transport_setting_table(); each->name; each++)
        if (is_set_at_opening(each->name) && source_changed(source, each->name))
            return true;
    return source_changed(source, "file") ||
           source_table_changed(source, mote_device_setting_table());
}

static mote_status read_properties(study *present, mote_source *source, mote_error *error)
{
    const mote_transport_settings defaults = mote_transport_default_settings();
    const mote_transport_settings *before = &present->settings;
    mote_transport_settings after = defaults;
    if (opening_changed(source))
        close_run(present);
    MOTE_TRY(source_apply(source, mote_transport_setting_table(), &defaults, &after, error));
    /* Only the file knows the values that were overridden. */
    present->must_reopen |=
        (before->particles && !after.particles) || (before->batches && !after.batches) ||
        (before->inactive >= 0 && after.inactive < 0) || (before->seed && !after.seed);
    present->settings = after;
    if (!present->run)
        MOTE_TRY(open_run(present, source, error));
    present->run->settings.mesh = after.mesh;
    return read_edits(source, present->run, &present->wanted, error);
}

mote_status study_read(study *present, mote_source *source, mote_error *error)
{
    const mote_status status = read_properties(present, source, error);
    /* The tables must not replace rows that are still to be put right. */
    const bool is_listed =
        status == MOTE_OK && edits_cover(&present->editable, &present->wanted, false);
    publish_edit_tables(source, is_listed ? &present->editable : &(edit_list){0}, &present->wanted);
    return status;
}

static mote_run_size wanted_size(const study *present)
{
    const mote_transport_settings *set = &present->settings;
    const mote_run_size *size = &present->size;
    const bool has_inactive = set->inactive >= 0 && present->run->model.run.is_eigenvalue;
    return (mote_run_size){set->particles ? set->particles : size->particles,
                           set->batches ? set->batches : size->batches,
                           has_inactive ? set->inactive : size->inactive,
                           set->seed ? set->seed : size->seed};
}

bool study_needs_restart(const study *present)
{
    const mote_run_size size = wanted_size(present), *had = &present->size;
    return present->must_reopen || size.particles != had->particles ||
           size.inactive != had->inactive || size.seed != had->seed ||
           (size.batches != had->batches && size.batches < present->run->planned_batches) ||
           present->wanted.count != present->applied.count ||
           !edits_cover(&present->wanted, &present->applied, true);
}

static bool moves_geometry(const study *present)
{
    for (size_t i = 0; i < present->wanted.count; i++) {
        edit_row *row = &present->wanted.rows[i];
        if ((row->table == EDIT_FILL || row->table == EDIT_SURFACE) &&
            !edits_cover(&present->applied, &(edit_list){.count = 1, .rows = row}, true))
            return true;
    }
    return false;
}

static mote_status keep_refused(study *present, const model_surface *surfaces, mote_error *error)
{
    const size_t count = (size_t)present->run->model.surface_count;
    ARENA_NEW(&present->refused_memory, present->refused_surfaces, count, error);
    memcpy(present->refused_surfaces, surfaces, count * sizeof *surfaces);
    return MOTE_OK;
}

static mote_status restart(study *present, const mote_run_size *size, mote_error *error)
{
    mote_transport *run = present->run;
    MOTE_TRY(apply_edits(run, &present->wanted, error));
    MOTE_TRY(mote_transport_set_size(run, size, error));
    if (moves_geometry(present)) {
        present->shapes++;
        MOTE_TRY(keep_refused(present, present_model(run)->surfaces, error));
    }
    MOTE_TRY(mote_transport_restart(run, MOTE_AFRESH, error));
    present->starts++;
    forget_refusal(present);
    return MOTE_OK;
}

mote_status study_take_up(study *present, mote_source *source, mote_error *error)
{
    forget_refusal(present);
    if (present->must_reopen || present->run->is_broken ||
        !edits_cover(&present->wanted, &present->applied, false)) {
        MOTE_TRY(open_run(present, source, error));
        MOTE_TRY(study_read(present, source, error));
    }
    mote_transport *run = present->run;
    const mote_run_size size = wanted_size(present);
    mote_status status = MOTE_OK;
    if (study_needs_restart(present))
        status = restart(present, &size, error);
    else if (size.batches != present->size.batches)
        status = mote_transport_add_batches(run, (int)size.batches - run->planned_batches, error);
    mote_transport_drop_edits(run);
    MOTE_TRY(status);
    present->size = size;
    return read_edits(source, run, &present->applied, error);
}

bool study_geometry(const study *present, transport_model *geometry)
{
    *geometry = present->run ? present->run->model : present->bare;
    if (present->refused_surfaces)
        geometry->surfaces = present->refused_surfaces;
    return geometry->cell_count > 0;
}
