#include "core/io/image/raster.h"

#include <jpeglib.h>

#include <jerror.h>
#include <setjmp.h>

typedef struct jpeg_failure {
    struct jpeg_error_mgr manager;
    jmp_buf escape;
    mote_error *error;
} jpeg_failure;

static void on_error(j_common_ptr jpeg)
{
    jpeg_failure *failure = (jpeg_failure *)jpeg->err;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    if (jpeg->err->msg_code == JWRN_JPEG_EOF)
        error_format(failure->error, "the file is cut short");
    else
        error_format(failure->error, "cannot decode the JPEG file (%s)", message);
    longjmp(failure->escape, 1);
}

/* After most warnings libjpeg goes on with invented pixels. */
static void on_message(j_common_ptr jpeg, int level)
{
    if (level < 0 && jpeg->err->msg_code != JWRN_JFIF_MAJOR)
        on_error(jpeg);
}

static mote_status read_rows(j_decompress_ptr jpeg, raster *layout, picture *into,
                             mote_error *error)
{
    jpeg_read_header(jpeg, TRUE);
    jpeg->out_color_space = JCS_GRAYSCALE;
    layout->width = jpeg->image_width;
    layout->height = jpeg->image_height;
    layout->bits = 8;
    MOTE_TRY(raster_reserve(layout, into, error));
    jpeg_start_decompress(jpeg);
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = into->samples.bytes + jpeg->output_scanline * layout->row_bytes;
        jpeg_read_scanlines(jpeg, &row, 1);
    }
    return MOTE_OK;
}

static mote_status read_or_fail(j_decompress_ptr jpeg, FILE *file, raster *layout, picture *into,
                                jpeg_failure *failure)
{
    if (setjmp(failure->escape))
        return MOTE_BAD_INPUT;
    jpeg_create_decompress(jpeg);
    jpeg_stdio_src(jpeg, file);
    return read_rows(jpeg, layout, into, failure->error);
}

mote_status decode_jpeg(FILE *file, raster *layout, picture *into, mote_error *error)
{
    jpeg_failure failure = {.error = error};
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&failure.manager)};
    failure.manager.error_exit = on_error;
    failure.manager.emit_message = on_message;
    mote_status status = read_or_fail(&jpeg, file, layout, into, &failure);
    jpeg_destroy_decompress(&jpeg);
    return status;
}
