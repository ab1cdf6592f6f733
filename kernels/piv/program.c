/* The PIV kernels. docs/piv-methods.md follows a pair through them. */
#include "kernels/piv/blend.h"
#include "kernels/piv/classify.h"
#include "kernels/piv/deform.h"
#include "kernels/piv/hot_pixels.h"
#include "kernels/piv/predict.h"
#include "kernels/piv/prepare.h"
#include "kernels/piv/rectify.h"
#include "kernels/piv/search.h"
#include "kernels/piv/track.h"
#include "kernels/piv/uncertainty.h"
#include "kernels/piv/validate.h"

EXPORT_KERNELS(PIV_KERNELS)
