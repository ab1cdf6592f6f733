#include "core/io/image/raster.h"

#include <png.h>

static void on_error(png_structp png, png_const_charp message)
{
    if (feof((FILE *)png_get_io_ptr(png)))
        error_format(png_get_error_ptr(png), "the file is cut short");
    else
        error_format(png_get_error_ptr(png), "damaged PNG file (%s)", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static mote_status read_rows(png_structp png, png_infop info, raster *layout, picture *into,
                             mote_error *error)
{
    png_read_info(png, info);
    layout->width = png_get_image_width(png, info);
    layout->height = png_get_image_height(png, info);
    MOTE_TRY(raster_check_size(layout, error));
    png_set_expand(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    layout->channels = png_get_channels(png, info);
    layout->bits = png_get_bit_depth(png, info);
    layout->colour = layout->channels < 3 ? COLOUR_GREY : COLOUR_RGB;
    layout->swapped = !HOST_IS_BIG_ENDIAN;
    MOTE_TRY(raster_reserve(layout, into, error));
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < (size_t)layout->height; y++)
            png_read_row(png, into->samples.bytes + y * layout->row_bytes, NULL);
    png_read_end(png, NULL);
    return MOTE_OK;
}

static mote_status read_or_fail(png_structp png, png_infop info, raster *layout, picture *into,
                                mote_error *error)
{
    if (setjmp(png_jmpbuf(png)))
        return MOTE_BAD_INPUT;
    return read_rows(png, info, layout, into, error);
}

mote_status decode_png(FILE *file, raster *layout, picture *into, mote_error *error)
{
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    mote_status status = info ? read_or_fail(png, info, layout, into, error)
                              : MOTE_FAIL(error, MOTE_NO_MEMORY, "out of memory");
    png_destroy_read_struct(&png, &info, NULL);
    return status;
}
