/* Simulates the wake, measures it with Mote from pictures in memory, and hands both the measured
 * and the simulated velocity to Catalyst scripts. */
#include "camera.h"

#include <math.h>
#include <mote/catalyst.h>
#include <mote/piv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FRAMES_PER_STEP = 12 };
static const float TO_MILLIMETRES_PER_SECOND = MILLIMETRES_PER_CELL / SECONDS_PER_STEP;

typedef struct experiment {
    flow *water;
    camera *lens;
    mote_piv *piv;
    mote_catalyst *catalyst;
    picture frames[2];
    float velocity[FLOW_HEIGHT][FLOW_WIDTH][3]; /* mm/s */
} experiment;

static mote_image image_of(picture frame)
{
    return (mote_image){
        .width = IMAGE_WIDTH, .height = IMAGE_HEIGHT, .type = MOTE_PIXEL_UINT8, .pixels = frame};
}

static mote_status start_piv(experiment *rig, mote_error *error)
{
    mote_piv_settings settings;
    mote_piv_default_settings(&settings);
    settings.scale = MILLIMETRES_PER_PIXEL;
    settings.dt = SECONDS_BETWEEN_FRAMES;
    strcpy(settings.length_unit, "mm");
    draw_mask(rig->frames[0]);
    mote_image mask = image_of(rig->frames[0]);
    mote_status status =
        mote_piv_create(&settings, NULL, IMAGE_WIDTH, IMAGE_HEIGHT, &rig->piv, error);
    return status ? status : mote_piv_set_mask(rig->piv, &mask, error);
}

static mote_status measure(experiment *rig, const mote_dataset **measured, mote_error *error)
{
    camera_expose(rig->lens, rig->frames[0]);
    camera_wait(rig->lens, rig->water);
    camera_expose(rig->lens, rig->frames[1]);
    mote_image first = image_of(rig->frames[0]), second = image_of(rig->frames[1]);
    return mote_piv_process(rig->piv, &first, &second, measured, error);
}

static void sample_velocity(experiment *rig)
{
    for (int y = 0; y < FLOW_HEIGHT; y++)
        for (int x = 0; x < FLOW_WIDTH; x++) {
            float *velocity = rig->velocity[y][x];
            flow_velocity(rig->water, x, y, &velocity[0], &velocity[1]);
            velocity[0] *= TO_MILLIMETRES_PER_SECOND;
            velocity[1] *= TO_MILLIMETRES_PER_SECOND;
        }
}

/* The RMS difference between the measured vectors and the flow's own, in mm/s. */
static double compare(const experiment *rig, const mote_dataset *measured)
{
    const float *velocity = mote_dataset_find(measured, "velocity")->values;
    const uint8_t *flags = mote_dataset_find(measured, "flag")->values;
    double squares = 0;
    int count = 0;
    for (int row = 0, i = 0; row < measured->points[1]; row++)
        for (int column = 0; column < measured->points[0]; column++, i++) {
            if (flags[i] != MOTE_VECTOR_MEASURED)
                continue;
            double x = measured->origin[0] + column * measured->spacing[0];
            double y = measured->origin[1] + row * measured->spacing[1];
            float u = 0, v = 0;
            flow_velocity(rig->water, x / MILLIMETRES_PER_CELL, y / MILLIMETRES_PER_CELL, &u, &v);
            squares += pow(velocity[3 * i] - u * TO_MILLIMETRES_PER_SECOND, 2) +
                       pow(velocity[3 * i + 1] - v * TO_MILLIMETRES_PER_SECOND, 2);
            count++;
        }
    return sqrt(squares / count);
}

/* A program's own grid is a mote_dataset that points at its arrays. */
static void publish(experiment *rig, int step, const mote_dataset *measured)
{
    double time = step * FRAMES_PER_STEP * SECONDS_BETWEEN_FRAMES;
    if (!mote_catalyst_wants(rig->catalyst, step, time))
        return;
    sample_velocity(rig);
    mote_array velocity = {.name = "velocity",
                           .unit = "mm/s",
                           .type = MOTE_FLOAT32,
                           .location = MOTE_ON_POINTS,
                           .components = 3,
                           .values = rig->velocity};
    mote_dataset simulated = {.kind = MOTE_REGULAR_GRID,
                              .points = {FLOW_WIDTH, FLOW_HEIGHT, 1},
                              .spacing = {MILLIMETRES_PER_CELL, MILLIMETRES_PER_CELL, 1},
                              .length_unit = "mm",
                              .array_count = 1,
                              .arrays = &velocity};
    mote_channel channels[] = {{.name = "measured", .dataset = measured},
                               {.name = "simulated", .dataset = &simulated}};
    mote_error error;
    /* A broken script is no reason to lose a simulation. */
    if (mote_catalyst_publish(rig->catalyst, step, time, channels, 2, &error))
        fprintf(stderr, "%s\n", error.message);
}

static mote_status run(experiment *rig, int steps, mote_error *error)
{
    for (int step = 0; step < steps; step++) {
        const mote_dataset *measured = NULL;
        mote_status status = measure(rig, &measured, error);
        if (status)
            return status;
        printf("step %2d: measured and simulated differ by %.3f mm/s\n", step,
               compare(rig, measured));
        publish(rig, step, measured);
        for (int frame = 1; frame < FRAMES_PER_STEP; frame++)
            camera_wait(rig->lens, rig->water);
    }
    return MOTE_OK;
}

int main(int argc, char **argv)
{
    int steps = argc > 2 ? (int)strtol(argv[1], NULL, 10) : 0;
    if (steps < 1) {
        fputs("usage: wake_in_situ STEPS SCRIPT...\n", stderr);
        return 2;
    }
    static experiment rig;
    mote_error error = {"out of memory"};
    const char *const *scripts = (const char *const *)argv + 2;
    rig.water = flow_create();
    rig.lens = camera_create();
    bool failed = !rig.water || !rig.lens || start_piv(&rig, &error) ||
                  mote_catalyst_start(scripts, argc - 2, NULL, &rig.catalyst, &error) ||
                  run(&rig, steps, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    mote_catalyst_finish(rig.catalyst);
    mote_piv_destroy(rig.piv);
    free(rig.lens);
    free(rig.water);
    return failed;
}
