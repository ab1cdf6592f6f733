#include "HostRanks.h"

#ifdef MOTE_HOST_HAS_MPI
#include "mote/mpi.h"

#include <vtkMPI.h>
#include <vtkMPICommunicator.h>
#include <vtkMultiProcessController.h>
#endif

const mote_ranks *mote::host_ranks()
{
    // Sources may outlive MPI, whose end frees all that matters of the table.
    static const mote_ranks *ranks = nullptr;
#ifdef MOTE_HOST_HAS_MPI
    vtkMultiProcessController *controller = vtkMultiProcessController::GetGlobalController();
    if (ranks || !controller || controller->GetNumberOfProcesses() < 2)
        return ranks;
    // If this fails it does so on every rank, and each then does all the work.
    if (auto *communicator = vtkMPICommunicator::SafeDownCast(controller->GetCommunicator()))
        mote_mpi_ranks(*communicator->GetMPIComm()->GetHandle(), &ranks, nullptr);
#endif
    return ranks;
}
