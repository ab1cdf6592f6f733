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

/* Leaves room in a path for a step's number. */
enum { NAME_SIZE = PATH_MAX - 64 };

struct mote_series {
    char path[NAME_SIZE];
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
    if (snprintf(opened.path, sizeof opened.path, "%s", path) >= NAME_SIZE)
        return write_failure(path, ENAMETOOLONG, error);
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

void series_step_path(const mote_series *series, size_t step, mote_format format, char *path)
{
    int stem = stem_length(series->path);
    if (*series->folder)
        (void)snprintf(path, PATH_MAX, "%.*s" STEP_NAME, NAME_SIZE + 8, series->folder, step,
                       format_extension(format));
    else
        (void)snprintf(path, PATH_MAX, "%.*s_%06zu%.4s", stem, series->path, step,
                       series->path + stem);
}

mote_status series_keep(mote_series *series, size_t step, double time, mote_format format,
                        mote_error *error)
{
    if (!*series->folder)
        return MOTE_OK;
    /* ParaView would draw steps of equal time on top of each other. */
    if (!isfinite(time) || (series->count > 0 && time <= series->steps[series->count - 1].time))
        return MOTE_FAIL(error, MOTE_BAD_INPUT,
                         "cannot write %s: step %zu is not later than the step before it",
                         series->path, step);
    if (series->count == series->capacity) {
        size_t capacity = 2 * series->capacity + 64;
        series_step *steps = realloc(series->steps, capacity * sizeof *steps);
        if (!steps)
            return MOTE_FAIL(error, MOTE_NO_MEMORY, "out of memory");
        series->steps = steps;
        series->capacity = capacity;
    }
    series->steps[series->count++] = (series_step){step, time, format};
    return MOTE_OK;
}

static mote_status write_in_folder(const char *folder, const char *path,
                                   const mote_dataset *dataset, mote_error *error)
{
    bool made_folder = mkdir(folder, ACCESSPERMS) == 0;
    if (!made_folder && errno != EEXIST)
        return write_failure(folder, errno, error);
    mote_status status = mote_write_dataset(path, dataset, error);
    if (status != MOTE_OK && made_folder)
        (void)rmdir(folder);
    return status;
}

mote_status series_write_file(const mote_series *series, size_t step, const mote_dataset *dataset,
                              mote_error *error)
{
    char path[PATH_MAX];
    series_step_path(series, step, mote_format_of_kind(dataset->kind), path);
    return *series->folder ? write_in_folder(series->folder, path, dataset, error)
                           : mote_write_dataset(path, dataset, error);
}

mote_status mote_series_write(mote_series *series, size_t step, double time,
                              const mote_dataset *dataset, mote_error *error)
{
    if (!*series->folder)
        return series_write_file(series, step, dataset, error);
    MOTE_TRY(series_keep(series, step, time, mote_format_of_kind(dataset->kind), error));
    mote_status status = series_write_file(series, step, dataset, error);
    if (status != MOTE_OK) {
        series->count--;
        return status;
    }
    /* Listing after every step would cost the square of their number. */
    bool is_due = series->count - series->listed > series->listed / 8;
    return is_due ? write_list(series, error) : MOTE_OK;
}

mote_status series_bring_up_to_date(mote_series *series, mote_error *error)
{
    return series && series->listed < series->count ? write_list(series, error) : MOTE_OK;
}

mote_status mote_series_close(mote_series *series, mote_error *error)
{
    if (!series)
        return MOTE_OK;
    mote_status status = series_bring_up_to_date(series, error);
    free(series->steps);
    free(series);
    return status;
}
