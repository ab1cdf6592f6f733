/* Opens a TIFF at any page, quietly. Asked for a page, libtiff walks through every one in the file,
 * so a stack would cost the square of its length; here it is told that the page is the first. */
#ifndef MOTE_IO_IMAGE_TIFF_SOURCE_H
#define MOTE_IO_IMAGE_TIFF_SOURCE_H

#include <stdbool.h>
#include <stdio.h>
#include <tiffio.h>

typedef struct tiff_source {
    int descriptor;
    uint64_t position, size;
    uint8_t header[16]; /* as libtiff is to see it */
    size_t header_size;
    bool damaged;
    char complaint[256]; /* libtiff's first */
} tiff_source;

/* Starts at the page at `offset`, or at the first if that is 0. NULL on failure. The source and the
 * file must stay until TIFFClose, which leaves the file open. */
TIFF *tiff_source_open(tiff_source *source, FILE *file, uint64_t offset);

#endif
