/* For the decoders that read their files themselves. */
#ifndef MOTE_IO_IMAGE_PLAIN_H
#define MOTE_IO_IMAGE_PLAIN_H

#include "core/io/image/raster.h"

mote_status read_bytes(FILE *file, void *bytes, size_t size, mote_error *error);
mote_status read_at(FILE *file, long offset, void *bytes, size_t size, mote_error *error);

/* Fails unless `size` bytes follow, so that a header alone cannot claim memory. */
mote_status seek_to_bytes(FILE *file, long offset, size_t size, mote_error *error);

/* Completes the layout, and reads its rows as they are. */
mote_status read_rows_at(FILE *file, long offset, raster *layout, picture *into, mote_error *error);

static inline int64_t little_endian_16(const uint8_t *bytes)
{
    return bytes[0] | bytes[1] << 8;
}

static inline int64_t little_endian_32(const uint8_t *bytes)
{
    return (int32_t)(uint32_t)(little_endian_16(bytes) | little_endian_16(bytes + 2) << 16);
}

#endif
