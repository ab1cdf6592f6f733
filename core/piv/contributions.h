/* An ensemble whose sums the host keeps, so that ranks can share its pairs. Adding each pair's
 * contribution to zeros, in order, gives the bits of mote_piv_ensemble_add. */
#ifndef MOTE_PIV_CONTRIBUTIONS_H
#define MOTE_PIV_CONTRIBUTIONS_H

#include "mote/piv.h"

/* In floats, for the coming sweep. Their order is the same on every device. */
size_t contribution_size(const mote_piv *piv);

mote_status take_contribution(mote_piv *piv, const mote_image *first, const mote_image *second,
                              float *contribution, mote_error *error);

/* As mote_piv_ensemble_end_sweep. It overwrites `sums`. */
mote_status end_sweep_with_sums(mote_piv *piv, float *sums, const mote_dataset **result,
                                mote_error *error);

#endif
