/* The grids that an engine will give, without their arrays, for a viewer that must know first. */
#ifndef MOTE_PIV_SHAPES_H
#define MOTE_PIV_SHAPES_H

#include "mote/piv.h"

mote_dataset vector_grid(const mote_piv *piv);
mote_dataset frame_grid(const mote_piv *piv);
/* Centred on zero. */
mote_dataset correlation_grid(const mote_piv *piv);

#endif
