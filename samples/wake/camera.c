#include "camera.h"

#include <math.h>
#include <stdlib.h>

enum { TRACERS = 54000, MARGIN = 3, SPOT_SIZE = 6 };

/* In cells. Tracers fill a slightly larger box than the picture shows. */
static const float box_width = (float)IMAGE_WIDTH / PIXELS_PER_CELL + 2 * MARGIN;
static const float box_height = (float)IMAGE_HEIGHT / PIXELS_PER_CELL + 2 * MARGIN;

typedef struct tracer {
    float x, y;       /* cells */
    float brightness; /* grey levels at its centre */
    float radius;     /* standard deviation of its spot, px */
} tracer;

struct camera {
    uint64_t random_state;
    tracer tracers[TRACERS];
    float light[IMAGE_HEIGHT][IMAGE_WIDTH]; /* bottom row first */
};

static float uniform(camera *lens)
{
    lens->random_state = lens->random_state * 6364136223846793005U + 1442695040888963407U;
    return (float)(lens->random_state >> 40) * 0x1p-24f;
}

static tracer new_tracer(camera *lens)
{
    tracer placed;
    do {
        placed.x = uniform(lens) * box_width - MARGIN;
        placed.y = uniform(lens) * box_height - MARGIN;
    } while (distance_from_cylinder(placed.x, placed.y) < 0);
    float depth_in_light_sheet = 2 * uniform(lens) - 1;
    placed.brightness = 200 * expf(-2 * depth_in_light_sheet * depth_in_light_sheet);
    placed.radius = 0.6f + 0.25f * uniform(lens);
    return placed;
}

camera *camera_create(void)
{
    camera *lens = calloc(1, sizeof *lens);
    for (int i = 0; lens && i < TRACERS; i++)
        lens->tracers[i] = new_tracer(lens);
    return lens;
}

static float wrap(float position, float length)
{
    return position - length * floorf((position + MARGIN) / length);
}

/* The midpoint rule, in the flow of half-way between the frames. */
static void carry(tracer *moved, const flow *water)
{
    float u, v;
    flow_velocity(water, moved->x, moved->y, &u, &v);
    flow_velocity(water, moved->x + 0.5f * STEPS_BETWEEN_FRAMES * u,
                  moved->y + 0.5f * STEPS_BETWEEN_FRAMES * v, &u, &v);
    moved->x = wrap(moved->x + STEPS_BETWEEN_FRAMES * u, box_width);
    moved->y = wrap(moved->y + STEPS_BETWEEN_FRAMES * v, box_height);
}

void camera_wait(camera *lens, flow *water)
{
    flow_advance(water, STEPS_BETWEEN_FRAMES / 2);
    for (int i = 0; i < TRACERS; i++) {
        carry(&lens->tracers[i], water);
        /* As in a real light sheet, a few drift out and others drift in. */
        if (uniform(lens) < 0.02f)
            lens->tracers[i] = new_tracer(lens);
    }
    flow_advance(water, STEPS_BETWEEN_FRAMES / 2);
}

/* Fills a Gaussian's values at the pixels around `centre`, and returns the first pixel. */
static int spot_profile(float centre, float radius, float profile[SPOT_SIZE])
{
    int first = (int)floorf(centre) - SPOT_SIZE / 2 + 1;
    for (int i = 0; i < SPOT_SIZE; i++) {
        float distance = (first + i - centre) / radius;
        profile[i] = expf(-0.5f * distance * distance);
    }
    return first;
}

static void add_spot(camera *lens, const tracer *spot)
{
    float across[SPOT_SIZE], up[SPOT_SIZE];
    int left = spot_profile(spot->x * PIXELS_PER_CELL, spot->radius, across);
    int bottom = spot_profile(spot->y * PIXELS_PER_CELL, spot->radius, up);
    for (int y = bottom; y < bottom + SPOT_SIZE; y++)
        for (int x = left; x < left + SPOT_SIZE; x++)
            if (x >= 0 && x < IMAGE_WIDTH && y >= 0 && y < IMAGE_HEIGHT)
                lens->light[y][x] += spot->brightness * across[x - left] * up[y - bottom];
}

static bool shows_cylinder(int x, int y)
{
    return distance_from_cylinder((float)x / PIXELS_PER_CELL, (float)y / PIXELS_PER_CELL) < 0;
}

void camera_expose(camera *lens, picture frame)
{
    for (int i = 0; i < TRACERS; i++)
        add_spot(lens, &lens->tracers[i]);
    for (int y = 0; y < IMAGE_HEIGHT; y++)
        for (int x = 0; x < IMAGE_WIDTH; x++) {
            float glow = 8 + 16.f * y / IMAGE_HEIGHT;
            float level = shows_cylinder(x, y) ? 90 : glow + lens->light[y][x];
            level += 6 * uniform(lens);
            frame[IMAGE_HEIGHT - 1 - y][x] = level < 255 ? (uint8_t)level : 255;
            lens->light[y][x] = 0;
        }
}

void draw_mask(picture mask)
{
    for (int y = 0; y < IMAGE_HEIGHT; y++)
        for (int x = 0; x < IMAGE_WIDTH; x++)
            mask[IMAGE_HEIGHT - 1 - y][x] = shows_cylinder(x, y) ? 255 : 0;
}
