/* The multigroup transport kernels. */
#include "kernels/transport/collision.h"

#include "kernels/transport/delta.h"
#include "kernels/transport/kernels.h"

TRACKING_KERNEL(track_by_delta, false, step_by_delta(&run, pool.packs))

EXPORT_KERNELS(MULTIGROUP_KERNELS)
