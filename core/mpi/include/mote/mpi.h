/* The table of mote/ranks.h over MPI. Link libmote_mpi, and free a table with mote_ranks_close. */
#ifndef MOTE_MPI_H
#define MOTE_MPI_H

#include "mote/ranks.h"

#include <mpi.h>

/* Collective over the communicator. Mote works on a copy of it, so its messages never meet the
 * program's own. Close the table before MPI_Finalize. */
MOTE_API mote_status mote_mpi_ranks(MPI_Comm communicator, const mote_ranks **ranks,
                                    mote_error *error);

/* Likewise for MPI_COMM_WORLD. If MPI is not running it is started, and ends with the table. */
MOTE_API mote_status mote_mpi_world(const mote_ranks **ranks, mote_error *error);

/* The table's own copy, or MPI_COMM_NULL for a table that was not made here. */
MOTE_API MPI_Comm mote_mpi_communicator(const mote_ranks *ranks);

#endif
