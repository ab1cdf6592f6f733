/* PIV's problem for `mote verify`: a small vortex, measured with settings that between them use
 * every kernel, pixel type and option. */
#include "core/base/arena.h"
#include "core/base/exact_math.h"
#include "core/verify/problem.h"
#include "mote/piv.h"

#include <math.h>

enum { WIDTH = 139, HEIGHT = 101, PIXELS = WIDTH * HEIGHT, PARTICLES = 600 };

typedef struct {
    float floats[2][PIXELS];
    uint16_t words[2][PIXELS];
    uint8_t bytes[2][PIXELS];
    uint8_t mask[PIXELS], background[PIXELS];
} scene;

static double next_uniform(uint32_t *state)
{
    *state = *state * 1664525U + 1013904223U;
    return (*state >> 8) * 0x1p-24;
}

static void draw_particle(float *image, double x, double y)
{
    for (int row = (int)fmax(y - 2, 0); row < fmin(y + 3, HEIGHT); row++)
        for (int column = (int)fmax(x - 2, 0); column < fmin(x + 3, WIDTH); column++)
            image[row * WIDTH + column] +=
                (float)(120 * exact_exp(-(column - x) * (column - x) - (row - y) * (row - y)));
}

static void draw_scene(scene *images)
{
    uint32_t state = 1;
    for (int particle = 0; particle < PARTICLES; particle++) {
        const double x = WIDTH * next_uniform(&state);
        const double y = HEIGHT * next_uniform(&state);
        const double spin = 0.2 * exact_exp(-((x - 80) * (x - 80) + (y - 50) * (y - 50)) / 1200);
        const double u = 2.3 - spin * (y - 50);
        const double v = spin * (x - 80);
        draw_particle(images->floats[0], x - u / 2, y - v / 2);
        /* In one corner the frames do not match, which makes outliers. */
        draw_particle(images->floats[1], x > 100 && y < 35 ? 239 - x : x + u / 2, y + v / 2);
    }
    for (int i = 0; i < PIXELS; i++) {
        const int x = i % WIDTH;
        const int y = i / WIDTH;
        images->mask[i] = (x - 25) * (x - 25) + (y - 30) * (y - 30) < 300;
        const bool is_saturated = (x < 30 && y > 70) || i % 997 == 0;
        images->background[i] = (uint8_t)(x / 4);
        for (int frame = 0; frame < 2; frame++) {
            const double grey = images->floats[frame][i] + 0.25 * x + 8 * next_uniform(&state);
            images->floats[frame][i] = (float)(is_saturated ? 255 : fmin(grey, 255));
            images->words[frame][i] = (uint16_t)(4 * images->floats[frame][i]);
            images->bytes[frame][i] = (uint8_t)images->floats[frame][i];
        }
    }
}

static mote_image view_of(const void *pixels, mote_pixel_type type)
{
    return (mote_image){WIDTH, HEIGHT, type, 0, pixels};
}

typedef struct {
    mote_piv_settings settings;
    mote_image frames[2];
    const mote_image *mask, *background;
    bool is_ensemble;
} trial;

static mote_status measure(mote_piv *piv, const trial *run, uint64_t *digest, mote_error *error)
{
    MOTE_TRY(mote_piv_set_mask(piv, run->mask, error));
    MOTE_TRY(mote_piv_set_background(piv, run->background, run->background, error));
    const mote_dataset *result = NULL;
    if (!run->is_ensemble)
        MOTE_TRY(mote_piv_process(piv, &run->frames[0], &run->frames[1], &result, error));
    while (!result) {
        for (int pair = 0; pair < 2; pair++)
            MOTE_TRY(mote_piv_ensemble_add(piv, &run->frames[0], &run->frames[1], error));
        MOTE_TRY(mote_piv_ensemble_end_sweep(piv, &result, error));
    }
    digest_dataset(digest, result);
    return MOTE_OK;
}

static void choose_trials(const scene *images, const mote_image *mask, const mote_image *background,
                          trial runs[3])
{
    for (int i = 0; i < 3; i++)
        mote_piv_default_settings(&runs[i].settings);
    for (int frame = 0; frame < 2; frame++) {
        runs[0].frames[frame] = view_of(images->bytes[frame], MOTE_PIXEL_UINT8);
        runs[1].frames[frame] = view_of(images->words[frame], MOTE_PIXEL_UINT16);
        runs[2].frames[frame] = view_of(images->floats[frame], MOTE_PIXEL_FLOAT32);
    }
    runs[0].settings.preset = MOTE_PIV_ADAPTIVE;
    runs[0].settings.iterations = (mote_list){2, {1, 2}};
    runs[0].mask = runs[2].mask = mask;
    runs[1].background = runs[2].background = background;

    mote_piv_settings *unusual = &runs[1].settings;
    unusual->windows = (mote_list){2, {48, 21}};
    unusual->window_heights = (mote_list){2, {24, 12}};
    unusual->columns = (mote_list){2, {3, 0}};
    unusual->overlap = (mote_list){2, {0.25, 0.4}};
    unusual->search_y = (mote_list){2, {8, 3}};
    unusual->region = (mote_list){4, {3, 2, 130, 95}};
    unusual->direct = unusual->normalise = unusual->smooth_gradients = true;
    unusual->weighting = MOTE_WEIGHTING_NONE;
    unusual->interpolation = MOTE_INTERPOLATION_BILINEAR;
    unusual->prefilter = 1;
    unusual->cap = 3;
    unusual->median_share = 0.5;
    unusual->peak_ratio = 1.2;

    mote_piv_settings *askew = &runs[2].settings;
    askew->windows = (mote_list){1, {16}};
    askew->overlap = (mote_list){1, {0.25}};
    askew->homography = (mote_list){16, {8, 95, 0, 0, 130, 90, 4, 0, 126, 9, 4, 3, 5, 4, 0, 3}};
    askew->dt = 0.01;
    runs[2].is_ensemble = true;
}

static mote_status run_trials(arena *memory, const mote_device_settings *settings, uint64_t *digest,
                              mote_error *error)
{
    scene *images = NULL;
    trial *runs = NULL;
    ARENA_NEW(memory, images, 1, error);
    ARENA_NEW(memory, runs, 3, error);
    draw_scene(images);
    const mote_image mask = view_of(images->mask, MOTE_PIXEL_UINT8);
    const mote_image background = view_of(images->background, MOTE_PIXEL_UINT8);
    choose_trials(images, &mask, &background, runs);
    for (int i = 0; i < 3; i++) {
        mote_piv *piv = NULL;
        MOTE_TRY(mote_piv_create(&runs[i].settings, settings, WIDTH, HEIGHT, &piv, error));
        const mote_status status = measure(piv, &runs[i], digest, error);
        mote_piv_destroy(piv);
        MOTE_TRY(status);
    }
    return MOTE_OK;
}

static mote_status solve(const mote_device_settings *settings, uint64_t *digest, mote_error *error)
{
    arena memory = {0};
    const mote_status status = run_trials(&memory, settings, digest, error);
    arena_free(&memory);
    return status;
}

const verify_problem piv_problem = {"piv", solve};
