/* Formats that are a short header and then plain rows: PCO .b16, PGM and NumPy .npy. */
#include "core/io/image/plain.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static mote_status cut_short(mote_error *error)
{
    return MOTE_FAIL(error, MOTE_BAD_INPUT, "the file is cut short");
}

mote_status read_bytes(FILE *file, void *bytes, size_t size, mote_error *error)
{
    if (fread(bytes, 1, size, file) == size)
        return MOTE_OK;
    return ferror(file) ? MOTE_FAIL(error, MOTE_BAD_INPUT, "%m") : cut_short(error);
}

static size_t bytes_after(FILE *file, long offset)
{
    struct stat facts;
    bool has_some = fstat(fileno(file), &facts) == 0 && facts.st_size > offset;
    return has_some ? (size_t)(facts.st_size - offset) : 0;
}

mote_status seek_to_bytes(FILE *file, long offset, size_t size, mote_error *error)
{
    if (fseek(file, offset, SEEK_SET) != 0)
        return MOTE_FAIL(error, MOTE_BAD_INPUT, "damaged header");
    return bytes_after(file, offset) < size ? cut_short(error) : MOTE_OK;
}

mote_status read_at(FILE *file, long offset, void *bytes, size_t size, mote_error *error)
{
    MOTE_TRY(seek_to_bytes(file, offset, size, error));
    return read_bytes(file, bytes, size, error);
}

mote_status read_rows_at(FILE *file, long offset, raster *layout, picture *into, mote_error *error)
{
    MOTE_TRY(raster_complete(layout, error));
    size_t size = layout->row_bytes * (size_t)layout->height;
    MOTE_TRY(seek_to_bytes(file, offset, size, error));
    MOTE_TRY(raster_reserve(layout, into, error));
    return read_bytes(file, into->samples.bytes, size, error);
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
    return read_rows_at(file, little_endian_32(header + HEADER_SIZE), layout, into, error);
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

static mote_status read_pgm_text(FILE *file, raster *layout, picture *into, mote_error *error)
{
    size_t count = (size_t)(layout->width * layout->height * layout->channels);
    MOTE_TRY(seek_to_bytes(file, ftell(file), count, error));
    MOTE_TRY(raster_reserve(layout, into, error));
    for (size_t i = 0; i < count; i++) {
        int64_t level = read_pgm_number(file);
        if (level < 0 || level > UINT16_MAX)
            return MOTE_FAIL(error, MOTE_BAD_INPUT,
                             feof(file) ? "the file is cut short" : "damaged PGM file");
        ((uint16_t *)into->samples.bytes)[i] = (uint16_t)level;
    }
    return MOTE_OK;
}

/* One blank ends the header, but Windows ends a line with two. A first pixel can look like the
 * second of those, so the file's size decides. */
static long find_pgm_rows(FILE *file, const raster *layout)
{
    long start = ftell(file);
    char end[2];
    bool has_both = read_at(file, start - 1, end, sizeof end, NULL) == MOTE_OK && end[0] == '\r' &&
                    end[1] == '\n';
    return start + (has_both && bytes_after(file, start) > layout->row_bytes * layout->height);
}

mote_status decode_pgm(FILE *file, raster *layout, picture *into, mote_error *error)
{
    char magic[2];
    MOTE_TRY(read_bytes(file, magic, sizeof magic, error));
    bool is_text = magic[1] <= '3', is_colour = magic[1] == '3' || magic[1] == '6';
    layout->width = read_pgm_number(file);
    layout->height = read_pgm_number(file);
    int64_t white = read_pgm_number(file);
    if (white < 1 || white > UINT16_MAX)
        return MOTE_FAIL(error, MOTE_BAD_INPUT, "damaged PGM header");
    layout->bits = white > UINT8_MAX || is_text ? 16 : 8;
    layout->swapped = !is_text && !HOST_IS_BIG_ENDIAN;
    layout->channels = is_colour ? 3 : 1;
    layout->colour = is_colour ? COLOUR_RGB : COLOUR_GREY;
    MOTE_TRY(raster_complete(layout, error));
    return is_text ? read_pgm_text(file, layout, into, error)
                   : read_rows_at(file, find_pgm_rows(file, layout), layout, into, error);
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
    return read_rows_at(file, END + (long)size, layout, into, error);
}
