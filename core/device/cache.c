#include "core/device/cache.h"

#include "core/base/digest.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FORMAT_VERSION = 1 };

/* An entry is this seal and then the data. Drivers crash on a damaged binary, so none gets by. */
static uint64_t seal_of(cache_key key, const void *data, size_t bytes)
{
    const uint64_t header[] = {FORMAT_VERSION, key.slot, key.revision, bytes};
    uint64_t seal = EMPTY_DIGEST;
    digest_bytes(&seal, header, sizeof header);
    digest_bytes(&seal, data, bytes);
    return seal;
}

static char *path_of(cache_key key, arena *memory)
{
    static const char *const places[][2] = {
        {"MOTE_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/mote"}, {"HOME", "/.cache/mote"}};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        const char *folder = getenv(places[i][0]);
        if (folder && *folder)
            return arena_format(memory, "%s%s/%016" PRIx64, folder, places[i][1], key.slot);
    }
    return NULL;
}

static void *read_entry(FILE *file, cache_key key, arena *memory, size_t *bytes)
{
    uint64_t seal = 0;
    struct stat facts;
    /* A binary is code that will run, so another user's is not trusted. */
    if (fstat(fileno(file), &facts) != 0 || facts.st_uid != geteuid() ||
        facts.st_size < (off_t)sizeof seal || fread(&seal, sizeof seal, 1, file) != 1)
        return NULL;
    *bytes = (size_t)facts.st_size - sizeof seal;
    void *data = arena_allocate(memory, *bytes + 1, 1);
    if (!data || fread(data, 1, *bytes, file) != *bytes || seal != seal_of(key, data, *bytes))
        return NULL;
    return data;
}

void *cache_fetch(cache_key key, arena *memory, size_t *bytes)
{
    const char *path = path_of(key, memory);
    FILE *file = path ? fopen(path, "rbe") : NULL;
    if (!file)
        return NULL;
    void *data = read_entry(file, key, memory, bytes);
    (void)fclose(file);
    return data;
}

static void make_folders_above(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)mkdir(path, S_IRWXU);
        *slash = '/';
    }
}

static void write_entry(const char *path, char *draft, uint64_t seal, const void *data,
                        size_t bytes)
{
    make_folders_above(draft);
    int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0)
        return;
    bool is_whole = write(file, &seal, sizeof seal) == (ssize_t)sizeof seal &&
                    write(file, data, bytes) == (ssize_t)bytes;
    if (close(file) != 0 || !is_whole || rename(draft, path) != 0)
        (void)unlink(draft);
}

void cache_store(cache_key key, const void *data, size_t bytes)
{
    arena memory = {0};
    const char *path = path_of(key, &memory);
    char *draft = path ? arena_format(&memory, "%s.XXXXXX", path) : NULL;
    if (draft)
        write_entry(path, draft, seal_of(key, data, bytes), data, bytes);
    arena_free(&memory);
}
