#include "core/io/checkpoint.h"

#include "core/base/digest.h"
#include "core/io/hdf5_file.h"

#include <string.h>

enum { FORMAT_VERSION = 1, WORDS_PER_SITE = 8, GENERATION_VALUES = GLOBAL_COUNT + 1 };

static const char file_type[] = "mote checkpoint";

/* The file holds these structs as they are. If one changes, so must the format's version, and the
 * reader must go on reading the old one. */
_Static_assert(sizeof(fission_site) == WORDS_PER_SITE * sizeof(uint32_t),
               "format 1 has 8 words a site");
_Static_assert(sizeof(generation_record) == 5 * sizeof(double),
               "format 1 has 5 values a generation");

enum { BATCHES, GENERATIONS, HISTORIES, LOST, SITES, COUNTER_COUNT };

uint64_t checkpoint_identity(const mote_transport *run)
{
    uint64_t identity = run->model.digest;
    const uint8_t choices[] = {(uint8_t)run->settings.tracking, run->flux_tally != NONE,
                               run->power_tally != NONE};
    digest_bytes(&identity, choices, sizeof choices);
    return identity;
}

/* Moves arrays one way or the other, and adds them to the checksum. */
typedef struct {
    hdf5_file file;
    bool is_writing;
    uint64_t checksum;
    mote_error *error;
} transfer;

static mote_status move_array(transfer *way, const char *name, hid_t type, size_t count,
                              void *values)
{
    if (count == 0)
        return MOTE_OK;
    if (way->is_writing)
        hdf5_put(&way->file, name, type, 1, &(hsize_t){count}, values);
    else
        MOTE_TRY(hdf5_read(&way->file, name, type, count, values, way->error));
    digest_bytes(&way->checksum, values, count * H5Tget_size(type));
    return MOTE_OK;
}

static mote_status move_record(transfer *way, const mote_transport *run)
{
    run_record *record = run->record;
    hid_t real = H5T_NATIVE_DOUBLE;
    size_t lost = record->lost_particles < MAX_LOST_RECORDS ? (size_t)record->lost_particles
                                                            : MAX_LOST_RECORDS;
    MOTE_TRY(move_array(way, "generations", real,
                        (size_t)record->generation_count * GENERATION_VALUES, record->generations));
    MOTE_TRY(move_array(way, "lost_positions", real, 3 * lost, record->lost_positions));
    MOTE_TRY(move_array(way, "sites", H5T_NATIVE_UINT32,
                        (size_t)record->site_count * WORDS_PER_SITE, record->sites));
    for (int i = 0; i < run->model.tally_count; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "tally %d", i);
        MOTE_TRY(move_array(way, name, real, 2 * record->tallies[i].value_count,
                            record->tallies[i].sums));
        (void)snprintf(name, sizeof name, "energy sum %d", i);
        MOTE_TRY(move_array(way, name, real, 2 * run->energy_sums[i].value_count,
                            run->energy_sums[i].sums));
    }
    return MOTE_OK;
}

mote_status checkpoint_write(const char *path, const mote_transport *run, mote_error *error)
{
    const run_record *record = run->record;
    int64_t counters[COUNTER_COUNT] = {record->batches_done, record->generation_count,
                                       record->histories, record->lost_particles,
                                       record->site_count};
    uint64_t identity = checkpoint_identity(run);
    transfer way = {.is_writing = true, .checksum = EMPTY_DIGEST};
    hdf5_create(&way.file, path);
    hdf5_put_text(&way.file, "@filetype", file_type);
    hdf5_put_int(&way.file, "@version", FORMAT_VERSION);
    hdf5_put(&way.file, "@identity", H5T_NATIVE_UINT64, 0, NULL, &identity);
    (void)move_array(&way, "counters", H5T_NATIVE_INT64, COUNTER_COUNT, counters);
    (void)move_record(&way, run);
    hdf5_put(&way.file, "@checksum", H5T_NATIVE_UINT64, 0, NULL, &way.checksum);
    return hdf5_save(&way.file, error);
}

/* After a failure there is nothing to close. */
static mote_status open_checkpoint(hdf5_file *file, const char *path, mote_error *error)
{
    MOTE_TRY(hdf5_open(file, path, error));
    char type[32];
    hdf5_read_text(file, "@filetype", type, sizeof type);
    if (strcmp(type, file_type) == 0)
        return MOTE_OK;
    hdf5_close(file);
    return MOTE_FAIL(error, MOTE_BAD_INPUT, "%s is not a checkpoint of Mote's", path);
}

mote_status checkpoint_recognize(const char *path, mote_error *error)
{
    hdf5_file file;
    MOTE_TRY(open_checkpoint(&file, path, error));
    hdf5_close(&file);
    return MOTE_OK;
}

static mote_status check_header(const hdf5_file *file, const mote_transport *run, mote_error *error)
{
    int version = 0;
    uint64_t identity = 0;
    MOTE_TRY(hdf5_read(file, "@version", H5T_NATIVE_INT, 1, &version, error));
    if (version != FORMAT_VERSION)
        return MOTE_FAIL(error, MOTE_UNSUPPORTED, "%s has format %d, and needs a later Mote",
                         file->path, version);
    MOTE_TRY(hdf5_read(file, "@identity", H5T_NATIVE_UINT64, 1, &identity, error));
    if (identity != checkpoint_identity(run))
        return MOTE_FAIL(error, MOTE_BAD_INPUT,
                         "%s comes from another model, library or settings; only the number of "
                         "batches and the triggers may change",
                         file->path);
    return MOTE_OK;
}

static mote_status damaged(const transfer *way)
{
    return MOTE_FAIL(way->error, MOTE_BAD_INPUT, "%s is damaged", way->file.path);
}

static mote_status read_counters(transfer *way, mote_transport *run)
{
    const model_run *plan = &run->model.run;
    int64_t counters[COUNTER_COUNT];
    MOTE_TRY(move_array(way, "counters", H5T_NATIVE_INT64, COUNTER_COUNT, counters));
    if (counters[BATCHES] > plan->max_batches)
        return MOTE_FAIL(way->error, MOTE_BAD_INPUT,
                         "%s holds %lld batches, more than the %d asked for", way->file.path,
                         (long long)counters[BATCHES], plan->max_batches);
    if (counters[BATCHES] < 0 ||
        counters[GENERATIONS] != counters[BATCHES] * plan->generations_per_batch ||
        counters[LOST] < 0 || counters[SITES] < 0 ||
        counters[SITES] > (plan->is_eigenvalue ? plan->particles : 0))
        return damaged(way);
    run_record *record = run->record;
    record->batches_done = (int)counters[BATCHES];
    record->generation_count = (int)counters[GENERATIONS];
    record->histories = counters[HISTORIES];
    record->lost_particles = counters[LOST];
    record->site_count = counters[SITES];
    return MOTE_OK;
}

static mote_status read_state(transfer *way, mote_transport *run)
{
    uint64_t checksum = 0;
    MOTE_TRY(check_header(&way->file, run, way->error));
    MOTE_TRY(read_counters(way, run));
    MOTE_TRY(move_record(way, run));
    MOTE_TRY(hdf5_read(&way->file, "@checksum", H5T_NATIVE_UINT64, 1, &checksum, way->error));
    bool is_whole = checksum == way->checksum;
    /* In continuous energy, every state that is not negative has a spectrum. */
    int64_t states = run->model.is_continuous
                         ? INT64_MAX
                         : (int64_t)run->model.medium_count * run->model.group_count;
    for (int64_t i = 0; i < run->record->site_count; i++)
        is_whole &= run->record->sites[i].state >= 0 && run->record->sites[i].state < states;
    return is_whole ? MOTE_OK : damaged(way);
}

mote_status checkpoint_read(const char *path, mote_transport *run, mote_error *error)
{
    transfer way = {.checksum = EMPTY_DIGEST, .error = error};
    MOTE_TRY(open_checkpoint(&way.file, path, error));
    mote_status status = read_state(&way, run);
    hdf5_close(&way.file);
    return status;
}
