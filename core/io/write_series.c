/* A series of steps: numbered files, and for a .pvd the list of them with their times. */
#include "core/io/write.h"
#include "core/io/write_text.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct series_step {
    size_t number;
    double time;
    mote_format format;
} series_step;

struct mote_series {
    char path[PATH_MAX];
    char folder[PATH_MAX]; /* of a .pvd's steps; otherwise empty */
    series_step *steps;
    size_t count, capacity;
    size_t listed; /* steps in the .pvd as it stands */
};

#define STEP_NAME "/step_%06zu.%s"

mote_status mote_series_open(const char *path, mote_series **series, mote_error *error)
{
    *series = NULL;
    MOTE_TRY(mote_output_check(path, ~(unsigned)MOTE_FORMAT_H5, NULL, 0, error));
    mote_series opened = {.count = 0};
    (void)snprintf(opened.path, sizeof opened.path, "%s", path);
    if (mote_format_of_path(path) == MOTE_FORMAT_PVD)
        MOTE_TRY(name_parts_folder(path, opened.folder, error));
    *series = malloc(sizeof opened);
    if (!*series)
        return MOTE_FAIL(error, MOTE_NO_MEMORY, "out of memory");
    **series = opened;
    return MOTE_OK;
}

static mote_status write_list(mote_series *series, mote_error *error)
{
    staged_file file;
    MOTE_TRY(staged_open(&file, series->path, error));
    put_vtk_header(file.stream, "Collection");
    fputs("<Collection>\n", file.stream);
    for (size_t i = 0; i < series->count; i++) {
        const series_step *step = &series->steps[i];
        fputs("<DataSet timestep=\"", file.stream);
        put_doubles(file.stream, &step->time, 1);
        fputs("\" file=\"", file.stream);
        put_xml_text(file.stream, basename(series->folder));
        fprintf(file.stream, STEP_NAME "\"/>\n", step->number, format_extension(step->format));
    }
    fputs("</Collection>\n</VTKFile>\n", file.stream);
    MOTE_TRY(staged_finish(&file, MOTE_OK, error));
    series->listed = series->count;
    return MOTE_OK;
}

static mote_status make_room(mote_series *series, mote_error *error)
{
    if (series->count < series->capacity)
        return MOTE_OK;
    size_t capacity = 2 * series->capacity + 64;
    series_step *steps = realloc(series->steps, capacity * sizeof *steps);
    if (!steps)
        return MOTE_FAIL(error, MOTE_NO_MEMORY, "out of memory");
    series->steps = steps;
    series->capacity = capacity;
    return MOTE_OK;
}

static mote_status write_in_folder(const mote_series *series, series_step step,
                                   const mote_dataset *dataset, mote_error *error)
{
    char path[PATH_MAX + 2 * NUMBER_TEXT_SIZE];
    (void)snprintf(path, sizeof path, "%s" STEP_NAME, series->folder, step.number,
                   format_extension(step.format));
    bool made_folder = mkdir(series->folder, ACCESSPERMS) == 0;
    if (!made_folder && errno != EEXIST)
        return write_failure(series->folder, errno, error);
    mote_status status = mote_write_dataset(path, dataset, error);
    if (status != MOTE_OK && made_folder)
        (void)rmdir(series->folder);
    return status;
}

static mote_status write_listed(mote_series *series, series_step step, const mote_dataset *dataset,
                                mote_error *error)
{
    /* ParaView would draw steps of equal time on top of each other. */
    if (!isfinite(step.time) ||
        (series->count > 0 && step.time <= series->steps[series->count - 1].time))
        return MOTE_FAIL(error, MOTE_BAD_INPUT,
                         "cannot write %s: step %zu is not later than the step before it",
                         series->path, step.number);
    MOTE_TRY(make_room(series, error));
    MOTE_TRY(write_in_folder(series, step, dataset, error));
    series->steps[series->count++] = step;
    /* Listing after every step would cost the square of their number. */
    bool is_due = series->count - series->listed > series->listed / 8;
    return is_due ? write_list(series, error) : MOTE_OK;
}

mote_status mote_series_write(mote_series *series, size_t step, double time,
                              const mote_dataset *dataset, mote_error *error)
{
    if (*series->folder)
        return write_listed(series, (series_step){step, time, mote_format_of_kind(dataset->kind)},
                            dataset, error);
    char path[2 * PATH_MAX];
    int stem = stem_length(series->path);
    (void)snprintf(path, sizeof path, "%.*s_%06zu%s", stem, series->path, step,
                   series->path + stem);
    return mote_write_dataset(path, dataset, error);
}

mote_status mote_series_close(mote_series *series, mote_error *error)
{
    if (!series)
        return MOTE_OK;
    mote_status status = series->listed < series->count ? write_list(series, error) : MOTE_OK;
    free(series->steps);
    free(series);
    return status;
}
