#include "core/io/image/raster.h"
#include "core/io/image/tiff_source.h"

#include <stdlib.h>
#include <string.h>

static mote_status tiff_failure(const tiff_source *source, mote_error *error)
{
    return MOTE_FAIL(error, MOTE_BAD_INPUT, "the TIFF file is cut short or damaged (%s)",
                     source->damaged ? source->complaint : "its pixels are incomplete");
}

static uint16_t short_field(TIFF *tiff, uint32_t tag, uint16_t otherwise)
{
    uint16_t value = 0;
    return TIFFGetField(tiff, tag, &value) ? value : otherwise;
}

static uint32_t long_field(TIFF *tiff, uint32_t tag, uint32_t otherwise)
{
    uint32_t value = 0;
    return TIFFGetField(tiff, tag, &value) ? value : otherwise;
}

static mote_status describe_colour(TIFF *tiff, raster *layout, mote_error *error)
{
    uint16_t photometric = short_field(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    if (photometric == PHOTOMETRIC_YCBCR &&
        short_field(tiff, TIFFTAG_COMPRESSION, 0) == COMPRESSION_JPEG &&
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB))
        photometric = PHOTOMETRIC_RGB;
    layout->white_is_zero = photometric == PHOTOMETRIC_MINISWHITE;
    if (photometric == PHOTOMETRIC_PALETTE)
        layout->colour = COLOUR_PALETTE;
    else if (photometric == PHOTOMETRIC_RGB && layout->channels >= 3)
        layout->colour = COLOUR_RGB;
    else if (photometric != PHOTOMETRIC_MINISBLACK && !layout->white_is_zero)
        return MOTE_FAIL(error, MOTE_UNSUPPORTED,
                         "TIFF colour model %d is not supported; save it as grey or RGB",
                         photometric);
    if (short_field(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE) {
        layout->planar = layout->colour == COLOUR_RGB;
        layout->channels = 1;
    }
    return MOTE_OK;
}

static mote_status describe(TIFF *tiff, raster *layout, mote_error *error)
{
    layout->width = long_field(tiff, TIFFTAG_IMAGEWIDTH, 0);
    layout->height = long_field(tiff, TIFFTAG_IMAGELENGTH, 0);
    layout->channels = short_field(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    layout->bits = short_field(tiff, TIFFTAG_BITSPERSAMPLE, 1);
    uint16_t format = short_field(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    if (format > SAMPLEFORMAT_VOID)
        return MOTE_FAIL(error, MOTE_UNSUPPORTED, "complex pixels are not supported");
    if (format == SAMPLEFORMAT_INT || format == SAMPLEFORMAT_IEEEFP)
        layout->kind = format == SAMPLEFORMAT_INT ? SAMPLE_SIGNED : SAMPLE_FLOAT;
    uint16_t corner = short_field(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    if (corner > ORIENTATION_BOTLEFT)
        return MOTE_FAIL(error, MOTE_UNSUPPORTED,
                         "the TIFF is stored on its side; turn it with: mogrify -auto-orient");
    layout->bottom_up = corner == ORIENTATION_BOTRIGHT || corner == ORIENTATION_BOTLEFT;
    layout->right_to_left = corner == ORIENTATION_TOPRIGHT || corner == ORIENTATION_BOTRIGHT;
    return describe_colour(tiff, layout, error);
}

static mote_status read_palette(TIFF *tiff, const raster *layout, picture *into, mote_error *error)
{
    const float per_level = 257; /* a palette's colours have 16 bits */
    uint16_t *red = NULL, *green = NULL, *blue = NULL;
    if (!TIFFGetField(tiff, TIFFTAG_COLORMAP, &red, &green, &blue))
        return MOTE_FAIL(error, MOTE_BAD_INPUT, "the TIFF file lacks its palette");
    for (size_t i = 0; i < (size_t)1 << layout->bits; i++)
        raster_set_colour(into, i, (float)red[i] / per_level, (float)green[i] / per_level,
                          (float)blue[i] / per_level);
    return MOTE_OK;
}

static size_t least(size_t first, size_t second)
{
    return first < second ? first : second;
}

static bool read_strips(TIFF *tiff, const raster *layout, uint16_t plane, uint8_t *samples)
{
    size_t height = (size_t)layout->height;
    size_t rows = least(long_field(tiff, TIFFTAG_ROWSPERSTRIP, UINT32_MAX), height);
    for (size_t top = 0; top < height; top += rows) {
        tmsize_t size = (tmsize_t)(least(rows, height - top) * layout->row_bytes);
        if (size == 0 || TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, (uint32_t)top, plane),
                                              samples + top * layout->row_bytes, size) != size)
            return false;
    }
    return true;
}

static bool read_tiles(TIFF *tiff, const raster *layout, uint16_t plane, uint8_t *tile,
                       uint8_t *samples)
{
    size_t height = (size_t)layout->height, tile_row = (size_t)TIFFTileRowSize(tiff);
    uint32_t columns = long_field(tiff, TIFFTAG_TILEWIDTH, 0);
    uint32_t rows = long_field(tiff, TIFFTAG_TILELENGTH, 0);
    for (uint32_t top = 0; top < height; top += rows)
        for (uint32_t left = 0; left < layout->width; left += columns) {
            size_t start = left / columns * tile_row;
            if (start >= layout->row_bytes || TIFFReadTile(tiff, tile, left, top, 0, plane) < 0)
                return false;
            for (size_t y = 0; y < least(rows, height - top); y++)
                memcpy(samples + (top + y) * layout->row_bytes + start, tile + y * tile_row,
                       least(tile_row, layout->row_bytes - start));
        }
    return true;
}

static mote_status read_page(TIFF *tiff, tiff_source *source, raster *layout, picture *into,
                             mote_error *error)
{
    MOTE_TRY(describe(tiff, layout, error));
    MOTE_TRY(raster_reserve(layout, into, error));
    if (layout->colour == COLOUR_PALETTE)
        MOTE_TRY(read_palette(tiff, layout, into, error));
    if (TIFFIsTiled(tiff)) {
        raster tile = {.width = long_field(tiff, TIFFTAG_TILEWIDTH, 0),
                       .height = long_field(tiff, TIFFTAG_TILELENGTH, 0)};
        MOTE_TRY(raster_check_size(&tile, error));
        MOTE_TRY(byte_buffer_reserve(&into->grey, (size_t)TIFFTileSize(tiff), error));
    }
    source->damaged = false; /* a camera's odd tags do not matter, but its pixels do */
    uint16_t planes = layout->planar ? 3 : 1;
    for (uint16_t plane = 0; plane < planes; plane++) {
        uint8_t *samples = into->samples.bytes + plane * layout->row_bytes * (size_t)layout->height;
        bool complete = TIFFIsTiled(tiff)
                            ? read_tiles(tiff, layout, plane, into->grey.bytes, samples)
                            : read_strips(tiff, layout, plane, samples);
        if (!complete || source->damaged)
            return tiff_failure(source, error);
    }
    return MOTE_OK;
}

mote_status decode_tiff(FILE *file, uint64_t offset, raster *layout, picture *into,
                        mote_error *error)
{
    tiff_source source;
    TIFF *tiff = tiff_source_open(&source, file, offset == LOST_PAGE ? 0 : offset);
    if (!tiff)
        return tiff_failure(&source, error);
    mote_status status = read_page(tiff, &source, layout, into, error);
    TIFFClose(tiff);
    return status;
}

/* ImageJ writes a stack over 4 GB as one page followed by bare pixels. */
static bool is_bare_imagej_stack(TIFF *tiff, const tiff_source *source)
{
    const char *text = NULL;
    if (!TIFFLastDirectory(tiff) || !TIFFGetField(tiff, TIFFTAG_IMAGEDESCRIPTION, &text) ||
        strncmp(text, "ImageJ=", strlen("ImageJ=")) != 0)
        return false;
    const char *images = strstr(text, "\nimages=");
    /* Frames split from a stack keep its description, but not its size. */
    return images && strtol(images + strlen("\nimages="), NULL, 10) > 1 && source->size > INT32_MAX;
}

static mote_status add_pages(TIFF *tiff, const tiff_source *source, page_list *pages,
                             mote_error *error)
{
    if (is_bare_imagej_stack(tiff, source))
        return MOTE_FAIL(error, MOTE_UNSUPPORTED,
                         "ImageJ's stacks over 4 GB are not standard TIFF; use its Save As > Image "
                         "Sequence");
    for (;;) {
        if (!(long_field(tiff, TIFFTAG_SUBFILETYPE, 0) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)))
            MOTE_TRY(page_list_add(pages, TIFFCurrentDirOffset(tiff), error));
        if (TIFFLastDirectory(tiff))
            return MOTE_OK;
        if (!TIFFReadDirectory(tiff))
            return page_list_add(pages, LOST_PAGE, error);
    }
}

mote_status list_tiff_pages(FILE *file, page_list *pages, mote_error *error)
{
    tiff_source source;
    TIFF *tiff = tiff_source_open(&source, file, 0);
    if (!tiff)
        return page_list_add(pages, LOST_PAGE, error);
    mote_status status = add_pages(tiff, &source, pages, error);
    TIFFClose(tiff);
    return status;
}
