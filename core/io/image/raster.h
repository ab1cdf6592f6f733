/* What a decoder delivers: samples as the file lays them out. */
#ifndef MOTE_IO_IMAGE_RASTER_H
#define MOTE_IO_IMAGE_RASTER_H

#include "core/io/image/picture.h"

#include <stdio.h>

#define HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

typedef enum sample_kind { SAMPLE_UNSIGNED, SAMPLE_SIGNED, SAMPLE_FLOAT } sample_kind;
typedef enum colour_model { COLOUR_GREY, COLOUR_RGB, COLOUR_BGR, COLOUR_PALETTE } colour_model;

typedef struct raster {
    int64_t width, height;
    int channels; /* in a row; those after the colours are ignored */
    int bits;     /* per sample; other than 8, 16, 32 or 64 they are packed, highest bit first */
    sample_kind kind;
    colour_model colour;
    bool swapped;       /* the byte order is not the host's */
    bool white_is_zero; /* grey only */
    bool bottom_up, right_to_left;
    size_t row_bytes; /* 0 asks for the least that holds a row */
    bool planar;      /* red, green and blue follow each other as whole images */
} raster;

mote_status raster_check_size(const raster *layout, mote_error *error);

/* Checks the size and the kind of samples, and fills in `row_bytes`. */
mote_status raster_complete(raster *layout, mote_error *error);

/* Completes the layout, and makes room for the samples and for a palette of black. */
mote_status raster_reserve(raster *layout, picture *into, mote_error *error);
void raster_set_colour(picture *into, size_t index, float red, float green, float blue);

/* Points the picture's image at the grey levels of its samples. */
mote_status raster_to_grey(const raster *layout, picture *into, mote_error *error);

/* Each decoder starts at the beginning of the file, and fills in a zeroed layout. */
typedef mote_status image_decoder(FILE *file, raster *layout, picture *into, mote_error *error);
image_decoder decode_png, decode_jpeg, decode_bmp, decode_pgm, decode_b16, decode_npy;

mote_status decode_tiff(FILE *file, uint64_t offset, raster *layout, picture *into,
                        mote_error *error);
mote_status list_tiff_pages(FILE *file, page_list *pages, mote_error *error);
mote_status page_list_add(page_list *pages, uint64_t offset, mote_error *error);

#endif
