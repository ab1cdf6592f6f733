/* For each "x y z" on stdin, prints the cell's id, its instance and the material's id, first from
 * the plain locator and then from the engine. -1 stands for no cell and for void. */
#include "core/io/openmc/read_model.h"
#include "core/transport/engine.h"
#include "core/transport/plain/locate.h"

#include <stdio.h>
#include <stdlib.h>

static void print_place(const transport_model *model, int cell, long instance, int medium)
{
    printf("%d %ld %d ", cell == NONE ? -1 : model->cells[cell].id, instance,
           medium == NONE ? -1 : model->materials[model->media[medium].material].id);
}

static mote_status locate_lines(const plain_locator *locator, transport_engine *engine,
                                mote_error *error)
{
    for (char line[256]; fgets(line, sizeof line, stdin); puts("")) {
        vector3 point;
        char *rest = line;
        for (int axis = 0; axis < 3; axis++)
            point.at[axis] = strtod(rest, &rest);
        plain_path path;
        if (plain_locate(locator, point, &path))
            print_place(locator->model, path.levels[path.depth - 1].cell,
                        (long)plain_instance(locator, &path), plain_medium(locator, &path));
        else
            print_place(locator->model, NONE, NONE, NONE);
        int cell, instance, medium;
        MOTE_TRY(engine_locate(engine, 1, point.at, &cell, &instance, &medium, error));
        print_place(locator->model, cell, instance, medium);
    }
    return MOTE_OK;
}

static mote_status locate_in(transport_model *model, mote_error *error)
{
    static const mote_device_settings one_core = {.device = "cpu", .threads = 1};
    plain_locator locator;
    transport_engine *engine;
    MOTE_TRY(plain_locator_create(model, &model->memory, &locator, error));
    MOTE_TRY(engine_create(model, TRACKING_AUTO, &one_core, &engine, error));
    mote_status status = locate_lines(&locator, engine, error);
    engine_destroy(engine);
    return status;
}

int main(int count, char **arguments)
{
    mote_error error = {"usage: locate_points MODEL < POINTS"};
    transport_model model;
    mote_status status =
        count == 2 ? read_model(arguments[1], NULL, &model, &error) : MOTE_BAD_SETTING;
    if (status == MOTE_OK) {
        status = locate_in(&model, &error);
        model_free(&model);
    }
    if (status != MOTE_OK)
        (void)fprintf(stderr, "%s\n", error.message);
    return status != MOTE_OK;
}
