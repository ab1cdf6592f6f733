/* Windows bitmaps: plain rows, or runs of 8-bit pixels. */
#include "core/io/image/plain.h"

#include <stdlib.h>
#include <string.h>

enum { UNCOMPRESSED = 0, RUNS_OF_BYTES = 1, BIT_FIELDS = 3 };

static mote_status read_palette(FILE *file, long start, long end, int bits, picture *into,
                                mote_error *error)
{
    uint8_t colours[256][4];
    long count = end < start ? 0 : (end - start) / 4;
    count = count < 1L << bits ? count : 1L << bits;
    if (count == 0)
        return MOTE_FAIL(error, MOTE_BAD_INPUT, "the BMP file lacks its palette");
    MOTE_TRY(read_at(file, start, colours, (size_t)count * 4, error));
    for (long i = 0; i < count; i++)
        raster_set_colour(into, (size_t)i, colours[i][2], colours[i][1], colours[i][0]);
    return MOTE_OK;
}

/* Each code is a count and the byte to repeat, or a zero and one of the escapes below. Any higher
 * escape counts the bytes that follow as they are. Pixels that are skipped have the first colour.
 */
static mote_status expand_runs(FILE *file, const raster *layout, uint8_t *samples,
                               mote_error *error)
{
    enum { END_OF_ROW, END_OF_IMAGE, SKIP };
    for (size_t x = 0, y = 0; y < (size_t)layout->height;) {
        uint8_t code[2], run[256];
        MOTE_TRY(read_bytes(file, code, sizeof code, error));
        size_t count = code[0] ? code[0] : code[1];
        if (code[0]) {
            memset(run, code[1], count);
        } else if (code[1] == END_OF_IMAGE) {
            break;
        } else if (code[1] == END_OF_ROW) {
            x = 0;
            y++;
        } else if (code[1] == SKIP) {
            MOTE_TRY(read_bytes(file, code, sizeof code, error));
            x += code[0];
            y += code[1];
            continue;
        } else {
            MOTE_TRY(read_bytes(file, run, count + count % 2, error));
        }
        if (x + count > layout->row_bytes)
            return MOTE_FAIL(error, MOTE_BAD_INPUT, "damaged BMP file (a row is too long)");
        memcpy(samples + y * layout->row_bytes + x, run, count);
        x += count;
    }
    return MOTE_OK;
}

static mote_status read_runs_at(FILE *file, long offset, raster *layout, picture *into,
                                mote_error *error)
{
    const size_t most_pixels_per_byte = 128;
    MOTE_TRY(raster_complete(layout, error));
    size_t size = layout->row_bytes * (size_t)layout->height;
    MOTE_TRY(seek_to_bytes(file, offset, size / most_pixels_per_byte, error));
    MOTE_TRY(raster_reserve(layout, into, error));
    memset(into->samples.bytes, 0, size);
    return expand_runs(file, layout, into->samples.bytes, error);
}

mote_status decode_bmp(FILE *file, raster *layout, picture *into, mote_error *error)
{
    enum { PIXELS = 10, INFO = 14, WIDTH = 18, HEIGHT = 22, BITS = 28, METHOD = 30, RED = 54 };
    enum { LEAST_INFO_SIZE = 40 };
    uint8_t header[RED + 4];
    MOTE_TRY(read_bytes(file, header, sizeof header, error));
    int bits = (int)little_endian_16(header + BITS);
    int64_t info_size = little_endian_32(header + INFO), method = little_endian_32(header + METHOD);
    int64_t height = little_endian_32(header + HEIGHT), start = little_endian_32(header + PIXELS);
    bool is_bgra = method == BIT_FIELDS && bits == 32 && little_endian_32(header + RED) == 0xff0000;
    bool has_runs = method == RUNS_OF_BYTES && bits == 8;
    if (info_size < LEAST_INFO_SIZE || (method != UNCOMPRESSED && !is_bgra && !has_runs) ||
        (bits > 8 && bits != 24 && bits != 32))
        return MOTE_FAIL(
            error, MOTE_UNSUPPORTED,
            "this kind of BMP is not read; convert it with: mogrify -format png *.bmp");
    *layout = (raster){.width = little_endian_32(header + WIDTH),
                       .height = llabs(height),
                       .bottom_up = height > 0,
                       .channels = bits > 8 ? bits / 8 : 1,
                       .bits = bits > 8 ? 8 : bits,
                       .colour = bits > 8 ? COLOUR_BGR : COLOUR_PALETTE};
    layout->row_bytes = (size_t)(layout->width * bits + 31) / 32 * 4;
    MOTE_TRY((has_runs ? read_runs_at : read_rows_at)(file, start, layout, into, error));
    return bits > 8 ? MOTE_OK : read_palette(file, INFO + info_size, start, bits, into, error);
}
