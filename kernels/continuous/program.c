/* The continuous-energy transport kernels. */
#define TOO_LARGE_TO_INLINE /* which would take minutes to compile */
#include "kernels/continuous/collision.h"

#include "kernels/transport/kernels.h"

EXPORT_KERNELS(TRANSPORT_KERNELS)
