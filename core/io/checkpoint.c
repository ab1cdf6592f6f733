#include "core/io/checkpoint.h"

#include "core/base/digest.h"
#include "core/io/hdf5_file.h"
#include "core/ranks/ranks.h"

#include <string.h>

enum { FORMAT_VERSION = 1, WORDS_PER_SITE = 8, GENERATION_VALUES = GLOBAL_COUNT + 1 };
enum { SITES_PER_MESSAGE = 8192, ROOM_FOR_STRUCTURE = 1 << 20 };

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
    if (engine_may_relax(run->engine))
        digest_text(&identity, "relaxed");
    return identity;
}

typedef enum { READING, WRITING, DIGESTING } direction;

/* Moves arrays one way or the other, or adds them to the checksum. */
typedef struct {
    const mote_transport *run;
    const mote_ranks *ranks;
    direction towards;
    hdf5_file file;
    int64_t counters[COUNTER_COUNT];
    uint64_t checksum;
    size_t bytes;
    mote_error *error;
} transfer;

static mote_status move_array(transfer *way, const char *name, hid_t type, size_t count,
                              void *values)
{
    if (count == 0)
        return MOTE_OK;
    if (way->towards == READING)
        return hdf5_read(&way->file, name, type, count, values, way->error);
    if (way->towards == DIGESTING) {
        digest_bytes(&way->checksum, values, count * H5Tget_size(type));
        way->bytes += count * H5Tget_size(type);
    } else if (mote_ranks_is_first(way->ranks)) {
        hdf5_put(&way->file, name, type, 1, &(hsize_t){count}, values);
    }
    return MOTE_OK;
}

static hdf5_part site_words(const transfer *way, int64_t first, int64_t count)
{
    return (hdf5_part){(size_t)first * WORDS_PER_SITE, (size_t)count * WORDS_PER_SITE,
                       (size_t)way->counters[SITES] * WORDS_PER_SITE};
}

/* The checksum passes from each rank to the next. */
static void digest_sites(transfer *way)
{
    const run_record *record = way->run->record;
    int rank = own_rank(way->ranks);
    int last = rank_count(way->ranks) - 1;
    if (rank > 0)
        ranks_receive(way->ranks, rank - 1, &way->checksum, sizeof way->checksum);
    digest_bytes(&way->checksum, record->sites, (size_t)record->site_count * sizeof(fission_site));
    if (rank < last)
        ranks_send(way->ranks, rank + 1, &way->checksum, sizeof way->checksum);
    ranks_broadcast(way->ranks, last, &way->checksum, sizeof way->checksum);
    way->bytes += (size_t)way->counters[SITES] * sizeof(fission_site);
}

/* The first rank asks for one message at a time, or MPI would hold all the others' for it. */
static void relay_sites(transfer *way, int rank, int64_t first, int64_t count)
{
    const mote_ranks *ranks = way->ranks;
    size_t bytes = (size_t)count * sizeof(fission_site);
    char request = 0;
    if (ranks->rank == rank) {
        ranks_receive(ranks, 0, &request, sizeof request);
        ranks_send(ranks, 0, way->run->record->sites + first, bytes);
    } else if (ranks->rank == 0) {
        fission_site sites[SITES_PER_MESSAGE];
        ranks_send(ranks, rank, &request, sizeof request);
        ranks_receive(ranks, rank, sites, bytes);
        first += share_start(ranks, rank, way->counters[SITES]);
        hdf5_put_part(&way->file, "sites", H5T_NATIVE_UINT32, site_words(way, first, count), sites);
    }
}

static void write_sites(transfer *way)
{
    const run_record *record = way->run->record;
    if (mote_ranks_is_first(way->ranks))
        hdf5_put_part(&way->file, "sites", H5T_NATIVE_UINT32,
                      site_words(way, 0, record->site_count), record->sites);
    for (int rank = 1; rank < rank_count(way->ranks); rank++) {
        int64_t share = share_size(way->ranks, rank, way->counters[SITES]);
        for (int64_t first = 0; first < share; first += SITES_PER_MESSAGE)
            relay_sites(way, rank, first,
                        share - first < SITES_PER_MESSAGE ? share - first : SITES_PER_MESSAGE);
    }
}

static mote_status move_sites(transfer *way)
{
    const run_record *record = way->run->record;
    int64_t first = share_start(way->ranks, own_rank(way->ranks), way->counters[SITES]);
    if (way->towards == READING)
        return hdf5_read_part(&way->file, "sites", H5T_NATIVE_UINT32,
                              site_words(way, first, record->site_count), record->sites,
                              way->error);
    if (way->towards == WRITING)
        write_sites(way);
    else
        digest_sites(way);
    return MOTE_OK;
}

static mote_status move_counters(transfer *way)
{
    return move_array(way, "counters", H5T_NATIVE_INT64, COUNTER_COUNT, way->counters);
}

static mote_status move_record(transfer *way)
{
    const mote_transport *run = way->run;
    run_record *record = run->record;
    hid_t real = H5T_NATIVE_DOUBLE;
    size_t lost = record->lost_particles < MAX_LOST_RECORDS ? (size_t)record->lost_particles
                                                            : MAX_LOST_RECORDS;
    MOTE_TRY(move_array(way, "generations", real,
                        (size_t)record->generation_count * GENERATION_VALUES, record->generations));
    MOTE_TRY(move_array(way, "lost_positions", real, 3 * lost, record->lost_positions));
    MOTE_TRY(move_sites(way));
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

/* Neither writing nor digesting can fail half-way, so ranks stay in step. */
static void move_all(transfer *way, direction towards)
{
    way->towards = towards;
    (void)move_counters(way);
    (void)move_record(way);
}

static transfer begin_transfer(const mote_transport *run, mote_error *error)
{
    return (transfer){
        .run = run, .ranks = engine_ranks(run->engine), .checksum = EMPTY_DIGEST, .error = error};
}

static mote_status begin_file(transfer *way, staged_file *staged, const char *path)
{
    uint64_t identity = checkpoint_identity(way->run);
    if (rank_count(way->ranks) == 1)
        hdf5_create(&way->file, path);
    else
        MOTE_TRY(hdf5_create_staged(&way->file, staged, path, way->bytes + ROOM_FOR_STRUCTURE,
                                    way->error));
    hdf5_put_text(&way->file, "@filetype", file_type);
    hdf5_put_int(&way->file, "@version", FORMAT_VERSION);
    hdf5_put(&way->file, "@identity", H5T_NATIVE_UINT64, 0, NULL, &identity);
    hdf5_put(&way->file, "@checksum", H5T_NATIVE_UINT64, 0, NULL, &way->checksum);
    return MOTE_OK;
}

mote_status checkpoint_write(const char *path, const mote_transport *run, mote_error *error)
{
    const run_record *record = run->record;
    transfer way = begin_transfer(run, error);
    uint64_t sites = (uint64_t)record->site_count;
    ranks_sum(way.ranks, &sites, 1);
    const int64_t counters[COUNTER_COUNT] = {record->batches_done, record->generation_count,
                                             record->histories, record->lost_particles,
                                             (int64_t)sites};
    memcpy(way.counters, counters, sizeof counters);
    move_all(&way, DIGESTING);

    staged_file staged;
    bool is_writer = mote_ranks_is_first(way.ranks);
    MOTE_TRY(
        mote_ranks_agree(way.ranks, is_writer ? begin_file(&way, &staged, path) : MOTE_OK, error));
    move_all(&way, WRITING);
    if (rank_count(way.ranks) == 1)
        return hdf5_save(&way.file, error);
    return mote_ranks_agree(way.ranks, is_writer ? hdf5_finish(&way.file, &staged, error) : MOTE_OK,
                            error);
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
    const int64_t *counters = way->counters;
    MOTE_TRY(move_counters(way));
    if (counters[BATCHES] > plan->max_batches)
        return MOTE_FAIL(way->error, MOTE_BAD_INPUT,
                         "%s holds %lld batches, more than the %d asked for", way->file.path,
                         (long long)counters[BATCHES], plan->max_batches);
    if (counters[BATCHES] < 0 ||
        counters[GENERATIONS] != counters[BATCHES] * plan->generations_per_batch ||
        counters[LOST] < 0 ||
        (counters[SITES] != 0 && counters[SITES] != (plan->is_eigenvalue ? plan->particles : 0)))
        return damaged(way);
    run_record *record = run->record;
    record->batches_done = (int)counters[BATCHES];
    record->generation_count = (int)counters[GENERATIONS];
    record->histories = counters[HISTORIES];
    record->lost_particles = counters[LOST];
    record->site_count = share_size(way->ranks, own_rank(way->ranks), counters[SITES]);
    return MOTE_OK;
}

static mote_status read_state(transfer *way, mote_transport *run, uint64_t *checksum)
{
    MOTE_TRY(check_header(&way->file, run, way->error));
    MOTE_TRY(read_counters(way, run));
    MOTE_TRY(move_record(way));
    return hdf5_read(&way->file, "@checksum", H5T_NATIVE_UINT64, 1, checksum, way->error);
}

static bool has_valid_sites(const mote_transport *run)
{
    /* In continuous energy, every state that is not negative has a spectrum. */
    int64_t states = run->model.is_continuous
                         ? INT64_MAX
                         : (int64_t)run->model.medium_count * run->model.group_count;
    bool are_valid = true;
    for (int64_t i = 0; i < run->record->site_count; i++)
        are_valid &= run->record->sites[i].state >= 0 && run->record->sites[i].state < states;
    return are_valid;
}

mote_status checkpoint_read(const char *path, mote_transport *run, mote_error *error)
{
    transfer way = begin_transfer(run, error);
    uint64_t checksum = 0;
    mote_status status = open_checkpoint(&way.file, path, error);
    if (status == MOTE_OK) {
        status = read_state(&way, run, &checksum);
        hdf5_close(&way.file);
    }
    MOTE_TRY(mote_ranks_agree(way.ranks, status, error));
    move_all(&way, DIGESTING);
    bool is_whole = checksum == way.checksum && has_valid_sites(run);
    return mote_ranks_any(way.ranks, !is_whole) ? damaged(&way) : MOTE_OK;
}
