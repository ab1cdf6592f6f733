/* Formats that are a short header and then plain rows: BMP, PGM, PCO .b16 and NumPy .npy. */
#include "core/io/image/raster.h"

#include <stdlib.h>
#include <string.h>

static mote_status read_bytes(FILE *file, void *bytes, size_t size, mote_error *error)
{
    if (fread(bytes, 1, size, file) == size)
        return MOTE_OK;
    return ferror(file) ? MOTE_FAIL(error, MOTE_BAD_INPUT, "%m")
                        : MOTE_FAIL(error, MOTE_BAD_INPUT, "the file is cut short");
}

static mote_status read_at(FILE *file, long offset, void *bytes, size_t size, mote_error *error)
{
    if (fseek(file, offset, SEEK_SET) != 0)
        return MOTE_FAIL(error, MOTE_BAD_INPUT, "damaged header");
    return read_bytes(file, bytes, size, error);
}

static mote_status read_rows_at(FILE *file, long offset, const raster *layout, picture *into,
                                mote_error *error)
{
    size_t size = layout->row_bytes * (size_t)layout->height;
    return read_at(file, offset, into->samples.bytes, size, error);
}

static int64_t little_endian_16(const uint8_t *bytes)
{
    return bytes[0] | bytes[1] << 8;
}

static int64_t little_endian_32(const uint8_t *bytes)
{
    return (int32_t)(uint32_t)(little_endian_16(bytes) | little_endian_16(bytes + 2) << 16);
}

mote_status decode_b16(FILE *file, raster *layout, picture *into, mote_error *error)
{
    enum { HEADER_SIZE = 8, WIDTH = 12, HEIGHT = 16, END = 20 };
    uint8_t header[END];
    MOTE_TRY(read_bytes(file, header, sizeof header, error));
    layout->width = little_endian_32(header + WIDTH);
    layout->height = little_endian_32(header + HEIGHT);
    layout->bits = 16;
    layout->swapped = HOST_IS_BIG_ENDIAN;
    MOTE_TRY(raster_reserve(layout, into, error));
    return read_rows_at(file, little_endian_32(header + HEADER_SIZE), layout, into, error);
}

static mote_status read_bmp_palette(FILE *file, long start, long end, int bits, picture *into,
                                    mote_error *error)
{
    uint8_t colours[256][4];
    long count = end < start ? 0 : (end - start) / 4;
    count = count < 1L << bits ? count : 1L << bits;
    MOTE_TRY(read_at(file, start, colours, (size_t)count * 4, error));
    for (long i = 0; i < count; i++)
        raster_set_colour(into, (size_t)i, colours[i][2], colours[i][1], colours[i][0]);
    return MOTE_OK;
}

mote_status decode_bmp(FILE *file, raster *layout, picture *into, mote_error *error)
{
    enum { PIXELS = 10, INFO = 14, WIDTH = 18, HEIGHT = 22, BITS = 28, METHOD = 30, RED = 54 };
    enum { UNCOMPRESSED = 0, BIT_FIELDS = 3, LEAST_INFO_SIZE = 40 };
    uint8_t header[RED + 4];
    MOTE_TRY(read_bytes(file, header, sizeof header, error));
    int bits = (int)little_endian_16(header + BITS);
    int64_t info_size = little_endian_32(header + INFO), method = little_endian_32(header + METHOD);
    int64_t height = little_endian_32(header + HEIGHT), start = little_endian_32(header + PIXELS);
    bool is_bgra = method == BIT_FIELDS && bits == 32 && little_endian_32(header + RED) == 0xff0000;
    if (info_size < LEAST_INFO_SIZE || (method != UNCOMPRESSED && !is_bgra) ||
        (bits > 8 && bits != 24 && bits != 32))
        return MOTE_FAIL(error, MOTE_UNSUPPORTED,
                         "only uncompressed BMP of up to 8, or 24 or 32 bits is read; convert it "
                         "with: mogrify -format png *.bmp");
    *layout = (raster){.width = little_endian_32(header + WIDTH),
                       .height = llabs(height),
                       .bottom_up = height > 0,
                       .channels = bits > 8 ? bits / 8 : 1,
                       .bits = bits > 8 ? 8 : bits,
                       .colour = bits > 8 ? COLOUR_BGR : COLOUR_PALETTE};
    layout->row_bytes = (size_t)(layout->width * bits + 31) / 32 * 4;
    MOTE_TRY(raster_reserve(layout, into, error));
    if (layout->colour == COLOUR_PALETTE)
        MOTE_TRY(read_bmp_palette(file, INFO + info_size, start, bits, into, error));
    return read_rows_at(file, start, layout, into, error);
}

/* Skips blanks and comments, and takes one character after the digits. -1 if there are none. */
static int64_t read_pgm_number(FILE *file)
{
    int letter = getc(file);
    for (bool comment = false; letter != EOF && (comment || strchr(" \t\r\n#", letter));
         letter = getc(file))
        comment = letter == '#' || (comment && letter != '\n' && letter != '\r');
    int64_t number = letter >= '0' && letter <= '9' ? 0 : -1;
    for (; letter >= '0' && letter <= '9' && number <= INT32_MAX; letter = getc(file))
        number = 10 * number + (letter - '0');
    return number;
}

static mote_status read_pgm_text(FILE *file, const raster *layout, picture *into, mote_error *error)
{
    for (int64_t i = 0; i < layout->width * layout->height; i++) {
        int64_t level = read_pgm_number(file);
        if (level < 0 || level > UINT16_MAX)
            return MOTE_FAIL(error, MOTE_BAD_INPUT,
                             feof(file) ? "the file is cut short" : "damaged PGM file");
        ((uint16_t *)into->samples.bytes)[i] = (uint16_t)level;
    }
    return MOTE_OK;
}

mote_status decode_pgm(FILE *file, raster *layout, picture *into, mote_error *error)
{
    char magic[2];
    MOTE_TRY(read_bytes(file, magic, sizeof magic, error));
    bool is_text = magic[1] == '2', is_colour = magic[1] == '6';
    layout->width = read_pgm_number(file);
    layout->height = read_pgm_number(file);
    int64_t white = read_pgm_number(file);
    if (white < 1 || white > UINT16_MAX)
        return MOTE_FAIL(error, MOTE_BAD_INPUT, "damaged PGM header");
    layout->bits = white > UINT8_MAX || is_text ? 16 : 8;
    layout->swapped = !is_text && !HOST_IS_BIG_ENDIAN;
    layout->channels = is_colour ? 3 : 1;
    layout->colour = is_colour ? COLOUR_RGB : COLOUR_GREY;
    MOTE_TRY(raster_reserve(layout, into, error));
    return is_text ? read_pgm_text(file, layout, into, error)
                   : read_rows_at(file, ftell(file), layout, into, error);
}

/* The header is a Python dictionary, such as
 * {'descr': '<u2', 'fortran_order': False, 'shape': (480, 640), } */
static bool parse_npy_header(const char *header, raster *layout)
{
    static const char TYPE[] = "'descr': '", SHAPE[] = "'shape': (";
    const char *type = strstr(header, TYPE), *shape = strstr(header, SHAPE);
    if (!type || !shape || !strstr(header, "'fortran_order': False"))
        return false;
    type += strlen(TYPE);
    if (strlen(type) < 3 || !strchr("buif", type[1]))
        return false;
    layout->swapped = type[0] == (HOST_IS_BIG_ENDIAN ? '<' : '>');
    layout->kind = type[1] == 'f' ? SAMPLE_FLOAT : type[1] == 'i' ? SAMPLE_SIGNED : SAMPLE_UNSIGNED;
    layout->bits = 8 * (uint8_t)strtol(type + 2, NULL, 10);
    char *end = NULL;
    layout->height = strtol(shape + strlen(SHAPE), &end, 10);
    if (strncmp(end, ", ", 2) != 0)
        return false;
    layout->width = strtol(end + 2, &end, 10);
    return *end == ')';
}

mote_status decode_npy(FILE *file, raster *layout, picture *into, mote_error *error)
{
    enum { VERSION = 6, HEADER_SIZE = 8, END = 10 };
    uint8_t start[END];
    char header[256] = "";
    MOTE_TRY(read_bytes(file, start, sizeof start, error));
    size_t size = (size_t)little_endian_16(start + HEADER_SIZE);
    if (start[VERSION] == 1 && size < sizeof header)
        MOTE_TRY(read_bytes(file, header, size, error));
    if (!parse_npy_header(header, layout))
        return MOTE_FAIL(error, MOTE_UNSUPPORTED,
                         "only two-dimensional arrays of numbers in C order are read from .npy; "
                         "save numpy.ascontiguousarray(image)");
    MOTE_TRY(raster_reserve(layout, into, error));
    return read_rows_at(file, END + (long)size, layout, into, error);
}
