/* The continuous-energy transport kernels. */
#include "kernels/continuous/collision.h"

#include "kernels/transport/kernels.h"

EXPORT_KERNELS(TRANSPORT_KERNELS)
