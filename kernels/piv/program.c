/* The PIV kernels, in the order in which a pair meets them. */
#include "kernels/piv/rectify.h"

#include "kernels/piv/prepare.h"

#include "kernels/piv/predict.h"

#include "kernels/piv/deform.h"

#include "kernels/piv/track.h"

#include "kernels/piv/search.h"

#include "kernels/piv/validate.h"

EXPORT_KERNELS(PIV_KERNELS)
