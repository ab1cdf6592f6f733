#include "core/io/image/tiff_source.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int on_error(TIFF *tiff, void *handle, const char *module, const char *format,
                    va_list arguments)
{
    (void)tiff;
    (void)module;
    tiff_source *source = handle;
    if (!source->damaged)
        (void)vsnprintf(source->complaint, sizeof source->complaint, format, arguments);
    source->damaged = true;
    return 1;
}

/* After a warning libjpeg goes on with invented pixels. */
static int on_warning(TIFF *tiff, void *handle, const char *module, const char *format,
                      va_list arguments)
{
    bool is_from_jpeg = module && strcmp(module, "JPEGLib") == 0;
    return is_from_jpeg ? on_error(tiff, handle, module, format, arguments) : 1;
}

static tmsize_t read_bytes(thandle_t handle, void *bytes, tmsize_t size)
{
    tiff_source *source = handle;
    ssize_t count = pread(source->descriptor, bytes, (size_t)size, (off_t)source->position);
    for (ssize_t i = 0; i < count && source->position + (size_t)i < source->header_size; i++)
        ((uint8_t *)bytes)[i] = source->header[source->position + (size_t)i];
    source->position += count > 0 ? (size_t)count : 0;
    return count;
}

static tmsize_t refuse_write(thandle_t handle, void *bytes, tmsize_t size)
{
    (void)handle;
    (void)bytes;
    (void)size;
    return -1;
}

static toff_t seek(thandle_t handle, toff_t offset, int whence)
{
    tiff_source *source = handle;
    uint64_t start = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? source->position : source->size;
    return source->position = start + offset;
}

static int leave_open(thandle_t handle)
{
    (void)handle;
    return 0;
}

static toff_t size_of(thandle_t handle)
{
    return ((const tiff_source *)handle)->size;
}

/* A header's second half is the offset of the first page. */
static void start_at(tiff_source *source, uint64_t offset)
{
    uint8_t *header = source->header;
    if (pread(source->descriptor, header, sizeof source->header, 0) != sizeof source->header)
        return;
    bool is_little_endian = header[0] == 'I';
    size_t bytes = header[is_little_endian ? 2 : 3] == TIFF_VERSION_BIG ? 8 : 4;
    for (size_t i = 0; i < bytes; i++)
        header[bytes + (is_little_endian ? i : bytes - 1 - i)] = (uint8_t)(offset >> 8 * i);
    source->header_size = 2 * bytes;
}

TIFF *tiff_source_open(tiff_source *source, FILE *file, uint64_t offset)
{
    struct stat facts = {0};
    (void)fstat(fileno(file), &facts);
    *source = (tiff_source){.descriptor = fileno(file), .size = (uint64_t)facts.st_size};
    if (offset != 0)
        start_at(source, offset);
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return NULL;
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, source);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, source);
    TIFF *tiff = TIFFClientOpenExt("image", "r", source, read_bytes, refuse_write, seek, leave_open,
                                   size_of, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    return tiff;
}
