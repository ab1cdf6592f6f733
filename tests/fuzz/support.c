#include "tests/fuzz/support.h"

#include "core/io/openmc/read_model.h"
#include "core/transport/engine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void require(bool is_so, const char *claim)
{
    if (is_so)
        return;
    (void)fprintf(stderr, "ERROR: it is not so that %s\n", claim);
    abort();
}

bool is_accepted(mote_status status, const mote_error *error)
{
    if (status == MOTE_OK)
        return true;
    require(error->message[0] && !strchr(error->message, '\n'), "a refusal is one line");
    return false;
}

void write_file(const char *path, const void *bytes, size_t size)
{
    /* Some file systems flush a file that was truncated. */
    (void)remove(path);
    FILE *file = fopen(path, "wb");
    require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0,
            "the working folder can be written");
}

static bool is_small(const transport_model *model)
{
    double values = (double)model->run.max_batches * model->run.generations_per_batch;
    for (int i = 0; i < model->mesh_count; i++) {
        const int *size = model->meshes[i].size;
        values += (double)size[0] * size[1] * size[2];
    }
    return values < 1e4;
}

void try_model(const char *path, bool sets_up_engine)
{
    static const mote_device_settings one_core = {.device = "cpu", .threads = 1};
    mote_transport_settings settings = mote_transport_default_settings();
    settings.particles = 20;
    transport_model model;
    mote_error error = {""};
    if (!is_accepted(read_model(path, &settings, &model, &error), &error))
        return;
    transport_engine *engine = NULL;
    if (sets_up_engine && is_small(&model) &&
        is_accepted(engine_create(&model, TRACKING_AUTO, &one_core, &engine, &error), &error))
        engine_destroy(engine);
    model_free(&model);
}
