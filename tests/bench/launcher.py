"""Open MPI's mpirun, for more ranks than this machine has cores."""

import os
import shlex

ENVIRONMENT = os.environ | {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    # A waiting rank would otherwise spin on the core that the awaited one needs.
    "OMPI_MCA_mpi_yield_when_idle": "1",
    # Shared memory only: looking for networks takes longer than a small run.
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_osc": "sm",
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "HWLOC_COMPONENTS": "-opencl,-gl",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
}


def mpirun(*commands):
    """One rank for each command, which is a list or a line."""
    words = ["mpirun"]
    for command in commands:
        own = shlex.split(command) if isinstance(command, str) else map(str, command)
        words += ["-n", "1", *own, ":"]
    return words[:-1]
