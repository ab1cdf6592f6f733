/* Reads camera frames: TIFF, PNG, JPEG, BMP, PGM, PCO .b16 and NumPy .npy. The content decides the
 * format, not the name. Grey levels are kept as stored, and colour becomes its Rec. 601 luma. */
#ifndef MOTE_IMAGE_H
#define MOTE_IMAGE_H

#include "mote/piv.h"

/* A larger image is refused before it is decoded. */
#define MOTE_IMAGE_MAX_SIDE 32768
#define MOTE_IMAGE_MAX_PIXELS 250000000

/* Reads one page, counted from 0; only TIFF has more than one. A file that is cut short or damaged
 * is an error. Free the image with mote_image_free. */
MOTE_API mote_status mote_image_read(const char *path, int page, mote_image **image,
                                     mote_error *error);

/* Takes NULL. */
MOTE_API void mote_image_free(mote_image *image);

#endif
