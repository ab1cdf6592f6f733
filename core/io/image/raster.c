#include "core/io/image/raster.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MAX_CHANNELS = 4 };

mote_status raster_check_size(const raster *layout, mote_error *error)
{
    if (layout->width < 1 || layout->height < 1)
        return MOTE_FAIL(error, MOTE_BAD_INPUT, "the image has no pixels");
    if (layout->width > MOTE_IMAGE_MAX_SIDE || layout->height > MOTE_IMAGE_MAX_SIDE ||
        layout->width * layout->height > MOTE_IMAGE_MAX_PIXELS)
        return MOTE_FAIL(
            error, MOTE_UNSUPPORTED,
            "the image is %" PRId64 "x%" PRId64 "; the limit is %d megapixels, and %d px a side",
            layout->width, layout->height, MOTE_IMAGE_MAX_PIXELS / 1000000, MOTE_IMAGE_MAX_SIDE);
    return MOTE_OK;
}

static bool is_known_sample(const raster *layout)
{
    int bits = layout->bits;
    if (layout->kind == SAMPLE_FLOAT)
        return (bits == 32 || bits == 64) && layout->colour != COLOUR_PALETTE;
    if (layout->colour == COLOUR_PALETTE)
        return bits >= 1 && bits <= 16 && layout->kind == SAMPLE_UNSIGNED;
    return (bits >= 1 && bits <= 16) || bits == 32 || bits == 64;
}

mote_status raster_complete(raster *layout, mote_error *error)
{
    MOTE_TRY(raster_check_size(layout, error));
    if (!is_known_sample(layout) || layout->channels < 1 || layout->channels > MAX_CHANNELS)
        return MOTE_FAIL(error, MOTE_UNSUPPORTED,
                         "%d channels of %d-bit %s are not supported; save it as 16-bit grey",
                         layout->channels, layout->bits,
                         layout->kind == SAMPLE_FLOAT ? "floats" : "integers");
    if (layout->row_bytes == 0)
        layout->row_bytes = (size_t)(layout->width * layout->channels * layout->bits + 7) / 8;
    return MOTE_OK;
}

mote_status raster_reserve(raster *layout, picture *into, mote_error *error)
{
    MOTE_TRY(raster_complete(layout, error));
    if (layout->colour == COLOUR_PALETTE) {
        size_t size = sizeof(float) << layout->bits;
        MOTE_TRY(byte_buffer_reserve(&into->palette, size, error));
        memset(into->palette.bytes, 0, size);
    }
    size_t rows = (size_t)layout->height * (layout->planar ? 3 : 1);
    return byte_buffer_reserve(&into->samples, layout->row_bytes * rows, error);
}

void raster_set_colour(picture *into, size_t index, float red, float green, float blue)
{
    ((float *)into->palette.bytes)[index] = luma(red, green, blue);
}

static void swap_bytes(uint8_t *bytes, size_t size, size_t sample_size)
{
    if (sample_size == 2) {
        uint16_t *words = (uint16_t *)bytes;
        for (size_t i = 0; i < size / 2; i++)
            words[i] = __builtin_bswap16(words[i]);
    } else if (sample_size == 4) {
        uint32_t *words = (uint32_t *)bytes;
        for (size_t i = 0; i < size / 4; i++)
            words[i] = __builtin_bswap32(words[i]);
    } else if (sample_size == 8) {
        uint64_t *words = (uint64_t *)bytes;
        for (size_t i = 0; i < size / 8; i++)
            words[i] = __builtin_bswap64(words[i]);
    }
}

static inline uint64_t sample_bits(const uint8_t *row, size_t index, int bits)
{
    switch (bits) {
    case 8:
        return row[index];
    case 16:
        return ((const uint16_t *)row)[index];
    case 32:
        return ((const uint32_t *)row)[index];
    case 64:
        return ((const uint64_t *)row)[index];
    default:
        break;
    }
    size_t start = index * (size_t)bits, end = start + (size_t)bits;
    uint64_t packed = 0;
    for (size_t byte = start / 8; byte < (end + 7) / 8; byte++)
        packed = packed << 8 | row[byte];
    return packed >> (-end & 7) & ((1u << bits) - 1);
}

static inline float sample_value(const raster *layout, const uint8_t *row, size_t index)
{
    if (layout->kind == SAMPLE_FLOAT)
        return layout->bits == 32 ? ((const float *)row)[index]
                                  : (float)((const double *)row)[index];
    uint64_t bits = sample_bits(row, index, layout->bits);
    if (layout->kind == SAMPLE_UNSIGNED)
        return (float)bits;
    uint64_t sign = (uint64_t)1 << (layout->bits - 1);
    return (float)(int64_t)((bits ^ sign) - sign);
}

static void colour_row(const raster *layout, const uint8_t *row, float *grey)
{
    size_t plane = layout->planar ? layout->row_bytes * (size_t)layout->height : 0;
    size_t next = layout->planar ? 0 : 1;
    for (int64_t x = 0; x < layout->width; x++) {
        size_t index = (size_t)(x * layout->channels);
        float first = sample_value(layout, row, index);
        float green = sample_value(layout, row + plane, index + next);
        float last = sample_value(layout, row + 2 * plane, index + 2 * next);
        grey[x] =
            layout->colour == COLOUR_RGB ? luma(first, green, last) : luma(last, green, first);
    }
}

static void convert_row(const raster *layout, const float *palette, const uint8_t *row, float *grey)
{
    size_t width = (size_t)layout->width, channels = (size_t)layout->channels;
    if (layout->colour == COLOUR_PALETTE) {
        for (size_t x = 0; x < width; x++)
            grey[x] = palette[sample_bits(row, x * channels, layout->bits)];
    } else if (layout->colour == COLOUR_GREY) {
        float white = layout->kind == SAMPLE_FLOAT ? 1 : ldexpf(1, layout->bits) - 1;
        for (size_t x = 0; x < width; x++) {
            float value = sample_value(layout, row, x * channels);
            grey[x] = layout->white_is_zero ? white - value : value;
        }
    } else {
        colour_row(layout, row, grey);
    }
    for (size_t x = 0; layout->right_to_left && x < width / 2; x++) {
        float left = grey[x];
        grey[x] = grey[width - 1 - x];
        grey[width - 1 - x] = left;
    }
}

static bool is_plain_grey(const raster *layout)
{
    bool is_pixel_type =
        layout->kind == SAMPLE_FLOAT
            ? layout->bits == 32
            : layout->kind == SAMPLE_UNSIGNED && (layout->bits == 8 || layout->bits == 16);
    return is_pixel_type && layout->colour == COLOUR_GREY && layout->channels == 1 &&
           !layout->white_is_zero && !layout->bottom_up && !layout->right_to_left;
}

mote_status raster_to_grey(const raster *layout, picture *into, mote_error *error)
{
    size_t width = (size_t)layout->width, height = (size_t)layout->height;
    if (layout->swapped)
        swap_bytes(into->samples.bytes, layout->row_bytes * height, (size_t)layout->bits / 8);
    if (is_plain_grey(layout)) {
        mote_pixel_type type = layout->bits == 8    ? MOTE_PIXEL_UINT8
                               : layout->bits == 16 ? MOTE_PIXEL_UINT16
                                                    : MOTE_PIXEL_FLOAT32;
        into->image = (mote_image){(int)width, (int)height, type, (ptrdiff_t)layout->row_bytes,
                                   into->samples.bytes};
        return MOTE_OK;
    }
    MOTE_TRY(byte_buffer_reserve(&into->grey, width * height * sizeof(float), error));
    float *grey = (float *)into->grey.bytes;
    for (size_t y = 0; y < height; y++)
        convert_row(layout, (const float *)into->palette.bytes,
                    into->samples.bytes + layout->row_bytes * y,
                    grey + width * (layout->bottom_up ? height - 1 - y : y));
    into->image = (mote_image){(int)width, (int)height, MOTE_PIXEL_FLOAT32,
                               (ptrdiff_t)(width * sizeof(float)), grey};
    return MOTE_OK;
}
