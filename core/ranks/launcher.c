/* Finds out whether this process is one of several, and only then loads MPI. */
#include "core/ranks/ranks.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char MODULE[] = "libmote_mpi.so.0";

typedef mote_status world_opener(const mote_ranks **ranks, mote_error *error);

/* Open MPI's mpirun; MPICH's, Intel's and Cray's; MVAPICH's; srun. A batch script itself has none.
 */
static long launched_count(void)
{
    static const char *const names[] = {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE",
                                        "SLURM_STEP_NUM_TASKS"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *count = getenv(names[i]);
        if (count)
            return strtol(count, NULL, 10);
    }
    return 1;
}

/* It lies beside libmote. MPI's own plugins need its symbols to be global. */
static world_opener *load_module(void)
{
    Dl_info library = {0};
    const char *slash = dladdr(MODULE, &library) ? strrchr(library.dli_fname, '/') : NULL;
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - library.dli_fname) : 0,
                   slash ? library.dli_fname : "", MODULE);
    void *module = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    return module ? (world_opener *)dlsym(module, "mote_mpi_world") : NULL;
}

mote_status mote_ranks_join(const mote_ranks **ranks, mote_error *error)
{
    *ranks = NULL;
    const char *choice = getenv("MOTE_MPI");
    long launched = launched_count();
    if (launched <= 1 || (choice && strcmp(choice, "off") == 0))
        return MOTE_OK;
    world_opener *open_world = load_module();
    if (!open_world)
        return MOTE_FAIL(error, MOTE_UNSUPPORTED,
                         "started as one of %ld ranks, but %s; build Mote where MPI is installed",
                         launched, dlerror());
    MOTE_TRY(open_world(ranks, error));
    if ((*ranks)->count > 1)
        return MOTE_OK;
    /* Each process would do the whole job, and overwrite the others' files. */
    mote_ranks_close(*ranks);
    *ranks = NULL;
    return MOTE_FAIL(error, MOTE_UNSUPPORTED,
                     "started as one of %ld ranks, but MPI sees only this one; use the launcher of "
                     "the MPI that Mote was built with",
                     launched);
}
