#include "mote/mpi.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

/* MPI counts in ints, and a reduction takes scratch memory as large as its message. */
enum { LONGEST_MESSAGE = 1 << 30, LONGEST_SUM = 1 << 20 };

typedef struct {
    mote_ranks table;
    MPI_Comm communicator;
    MPI_Op saturating_sum;
    bool ends_mpi;
} mpi_ranks;

static int part_of(size_t left, int longest)
{
    return left < (size_t)longest ? (int)left : longest;
}

static void gather(void *context, const void *own, void *all, size_t bytes)
{
    const mpi_ranks *self = context;
    MPI_Allgather(own, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE, self->communicator);
}

static void broadcast(void *context, int root, void *data, size_t bytes)
{
    const mpi_ranks *self = context;
    for (size_t done = 0; done < bytes; done += LONGEST_MESSAGE)
        MPI_Bcast((char *)data + done, part_of(bytes - done, LONGEST_MESSAGE), MPI_BYTE, root,
                  self->communicator);
}

// NOLINTNEXTLINE(readability-non-const-parameter): MPI sets the signature
static void add_saturating(void *given, void *gained, int *count, MPI_Datatype *type)
{
    (void)type;
    const uint64_t *terms = given;
    uint64_t *sums = gained;
    for (int i = 0, end = *count; i < end; i++)
        sums[i] = sums[i] + terms[i] < terms[i] ? UINT64_MAX : sums[i] + terms[i];
}

static void sum(void *context, uint64_t *values, size_t count)
{
    const mpi_ranks *self = context;
    for (size_t done = 0; done < count; done += LONGEST_SUM)
        MPI_Allreduce(MPI_IN_PLACE, values + done, part_of(count - done, LONGEST_SUM), MPI_UINT64_T,
                      self->saturating_sum, self->communicator);
}

static size_t count_parts(const mote_message *messages, int count)
{
    size_t parts = 0;
    for (int i = 0; i < count; i++)
        parts += (messages[i].bytes + LONGEST_MESSAGE - 1) / LONGEST_MESSAGE;
    return parts;
}

static MPI_Request *start_messages(const mpi_ranks *self, const mote_message *messages, int count,
                                   bool is_sending, MPI_Request *request)
{
    for (const mote_message *message = messages; message < messages + count; message++)
        for (size_t done = 0; done < message->bytes; done += LONGEST_MESSAGE) {
            char *data = (char *)message->data + done;
            int bytes = part_of(message->bytes - done, LONGEST_MESSAGE);
            if (is_sending)
                MPI_Isend(data, bytes, MPI_BYTE, message->peer, 0, self->communicator, request++);
            else
                MPI_Irecv(data, bytes, MPI_BYTE, message->peer, 0, self->communicator, request++);
        }
    return request;
}

static void exchange(void *context, const mote_message *sends, int send_count,
                     const mote_message *receives, int receive_count)
{
    const mpi_ranks *self = context;
    size_t count = count_parts(sends, send_count) + count_parts(receives, receive_count);
    MPI_Request *requests = calloc(count + 1, sizeof(MPI_Request));
    if (!requests) {
        MPI_Comm_call_errhandler(self->communicator, MPI_ERR_NO_MEM);
        return;
    }
    MPI_Request *next = start_messages(self, receives, receive_count, false, requests);
    (void)start_messages(self, sends, send_count, true, next);
    MPI_Waitall((int)count, requests, MPI_STATUSES_IGNORE);
    free(requests);
}

static void close_ranks(void *context)
{
    mpi_ranks *self = context;
    int has_ended = 0;
    MPI_Finalized(&has_ended);
    if (!has_ended) {
        MPI_Op_free(&self->saturating_sum);
        MPI_Comm_free(&self->communicator);
        if (self->ends_mpi)
            MPI_Finalize();
    }
    free(self);
}

static mote_status fail(mote_error *error, mote_status status, const char *message)
{
    if (error)
        (void)snprintf(error->message, sizeof error->message, "%s", message);
    return status;
}

/* A launcher may bind each rank to cores of its own, several to one socket, or none at all. */
static int count_core_sharers(MPI_Comm machine)
{
    cpu_set_t allowed;
    bool is_known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    int own[CPU_SETSIZE], all[CPU_SETSIZE];
    for (int core = 0; core < CPU_SETSIZE; core++)
        own[core] = !is_known || CPU_ISSET(core, &allowed);
    MPI_Allreduce(own, all, CPU_SETSIZE, MPI_INT, MPI_SUM, machine);
    int most = 1;
    for (int core = 0; core < CPU_SETSIZE; core++)
        most = own[core] && all[core] > most ? all[core] : most;
    return most;
}

static void find_place(mpi_ranks *self)
{
    MPI_Comm machine;
    MPI_Comm_rank(self->communicator, &self->table.rank);
    MPI_Comm_size(self->communicator, &self->table.count);
    MPI_Comm_split_type(self->communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &self->table.local_rank);
    self->table.core_sharers = count_core_sharers(machine);
    MPI_Comm_free(&machine);
}

mote_status mote_mpi_ranks(MPI_Comm communicator, const mote_ranks **ranks, mote_error *error)
{
    *ranks = NULL;
    int is_running = 0;
    int has_ended = 0;
    MPI_Initialized(&is_running);
    MPI_Finalized(&has_ended);
    if (!is_running || has_ended || communicator == MPI_COMM_NULL)
        return fail(error, MOTE_BAD_SETTING, "MPI is not running, or the communicator is null");
    mpi_ranks *self = malloc(sizeof *self);
    int is_short = !self;
    MPI_Allreduce(MPI_IN_PLACE, &is_short, 1, MPI_INT, MPI_LOR, communicator);
    if (is_short || !self) {
        free(self);
        return fail(error, MOTE_NO_MEMORY, "out of memory");
    }
    *self = (mpi_ranks){.table = {.context = self,
                                  .gather = gather,
                                  .broadcast = broadcast,
                                  .sum = sum,
                                  .exchange = exchange,
                                  .close = close_ranks}};
    MPI_Comm_dup(communicator, &self->communicator);
    MPI_Comm_set_errhandler(self->communicator, MPI_ERRORS_ARE_FATAL);
    MPI_Op_create(add_saturating, true, &self->saturating_sum);
    find_place(self);
    *ranks = &self->table;
    return MOTE_OK;
}

mote_status mote_mpi_world(const mote_ranks **ranks, mote_error *error)
{
    int was_started = 0;
    int support = 0;
    MPI_Initialized(&was_started);
    if (!was_started)
        MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &support);
    mote_status status = mote_mpi_ranks(MPI_COMM_WORLD, ranks, error);
    if (*ranks)
        ((mpi_ranks *)(*ranks)->context)->ends_mpi = !was_started;
    return status;
}

MPI_Comm mote_mpi_communicator(const mote_ranks *ranks)
{
    bool is_mpi = ranks && ranks->gather == gather;
    return is_mpi ? ((const mpi_ranks *)ranks->context)->communicator : MPI_COMM_NULL;
}
