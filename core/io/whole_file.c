#include "core/io/whole_file.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static mote_status refuse_size(const char *path, size_t limit, mote_error *error)
{
    bool is_large = limit >= 1 << 20;
    return MOTE_FAIL(error, MOTE_UNSUPPORTED, "%s is larger than the limit of %zu %s", path,
                     limit >> (is_large ? 20 : 10), is_large ? "MiB" : "KiB");
}

static mote_status read_stream(FILE *stream, const char *path, size_t limit, whole_file *file,
                               mote_error *error)
{
    struct stat facts;
    if (fstat(fileno(stream), &facts) != 0 || !(S_ISREG(facts.st_mode) || S_ISFIFO(facts.st_mode)))
        return MOTE_FAIL(error, MOTE_BAD_INPUT, "cannot read %s: it is not a file", path);
    if ((size_t)facts.st_size > limit)
        return refuse_size(path, limit, error);
    for (size_t room = (size_t)facts.st_size + BUFSIZ; !feof(stream); room *= 2) {
        char *bytes = realloc(file->bytes, room + 1);
        if (!bytes)
            return MOTE_FAIL(error, MOTE_NO_MEMORY, "cannot read %s: out of memory", path);
        file->bytes = bytes;
        file->size += fread(bytes + file->size, 1, room - file->size, stream);
        bytes[file->size] = '\0';
        if (ferror(stream))
            return MOTE_FAIL(error, MOTE_BAD_INPUT, "cannot read %s: %m", path);
        if (file->size > limit)
            return refuse_size(path, limit, error);
    }
    return MOTE_OK;
}

mote_status read_whole_file(const char *path, size_t limit, whole_file *file, mote_error *error)
{
    *file = (whole_file){0};
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return MOTE_FAIL(error, MOTE_BAD_INPUT, "cannot read %s: %m", path);
    mote_status status = read_stream(stream, path, limit, file, error);
    (void)fclose(stream);
    if (status != MOTE_OK)
        free(file->bytes);
    return status;
}
