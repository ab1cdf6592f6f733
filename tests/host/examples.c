/* Writes or publishes a dataset of every kind, for test_datasets.py to check in ParaView. Each grid
 * has 2 x 3 x 4 cells, and the value in a cell spells its indices: k j i. */
#include <math.h>
#include <mote/catalyst.h>
#include <mote/output.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { CELLS = 2 * 3 * 4, POINTS = 3 * 4 * 5, KINDS = 4 };

static const char awkward[] = "Wärme <1> & \"2\"";
static const double edges[] = {1, 2, 4, 8, 16};
static double indices[CELLS], positions[POINTS][3];
static float velocity[POINTS][3];
static uint8_t ghosts[POINTS] = {MOTE_HIDDEN_POINT};

static const mote_array fields[] = {
    {MOTE_GHOST_ARRAY, "", MOTE_UINT8, MOTE_ON_POINTS, 1, ghosts},
    {"velocity", "m/s", MOTE_FLOAT32, MOTE_ON_POINTS, 3, velocity},
    {awkward, "1/cm² <s>", MOTE_FLOAT64, MOTE_ON_CELLS, 1, indices}};
static const mote_array columns[] = {
    {"name", "", MOTE_TEXT, MOTE_ON_ROWS, 1, (const char *[]){awkward, "", "last"}},
    {"id", "", MOTE_INT32, MOTE_ON_ROWS, 1, (int32_t[]){7, -8, 9}}};
static const mote_attribute facts[] = {{"estimator", awkward}};

#define GRID                                                                                       \
    .points = {3, 4, 5}, .length_unit = "cm", .array_count = 3, .arrays = fields,                  \
    .attribute_count = 1, .attributes = facts

static const mote_dataset datasets[KINDS] = {
    {awkward, MOTE_REGULAR_GRID, GRID, .origin = {-1, 0.1, 1e-5}, .spacing = {1, 2, 1.0 / 3}},
    {"rectilinear", MOTE_RECTILINEAR_GRID, GRID, .coordinates = {edges, edges, edges}},
    {"curved", MOTE_CURVED_GRID, GRID, .positions = positions[0]},
    {"table", MOTE_TABLE, .rows = 3, .array_count = 2, .arrays = columns, .attribute_count = 1,
     .attributes = facts}};

/* The curved grid is a quarter of a tube: radius 1 to 3, height 4. */
static void fill(int step)
{
    for (int k = 0, cell = 0, point = 0; k < 5; k++)
        for (int j = 0; j < 4; j++)
            for (int i = 0; i < 3; i++, point++) {
                if (i < 2 && j < 3 && k < 4)
                    indices[cell++] = 1000 * step + 100 * k + 10 * j + i;
                velocity[point][1] = point;
                positions[point][0] = (1 + i) * cos(j * M_PI / 6);
                positions[point][1] = (1 + i) * sin(j * M_PI / 6);
                positions[point][2] = k;
            }
}

static bool write_files(mote_error *error)
{
    const char *const names[KINDS] = {"one.vti", "one.vtr", "one.vts", "one.vtt"};
    const mote_dataset *all[KINDS];
    fill(0);
    for (int i = 0; i < KINDS; i++) {
        all[i] = &datasets[i];
        if (mote_write_dataset(names[i], all[i], error))
            return false;
    }
    mote_series *series = NULL;
    bool failed = mote_write_datasets("a & b.vtm", all, KINDS, error) ||
                  mote_write_dataset("one.csv", all[0], NULL) != MOTE_UNSUPPORTED ||
                  mote_series_open("a & b.pvd", &series, error);
    for (int step = 0; step < 3 && !failed; step++) {
        fill(step);
        failed = mote_series_write(series, step, 0.1 * step, all[0], error);
    }
    return !mote_series_close(series, error) && !failed;
}

static bool publish(const char *const *scripts, int count, mote_error *error)
{
    mote_catalyst *catalyst = NULL;
    if (mote_catalyst_start(scripts, count, NULL, &catalyst, error))
        return false;
    const mote_channel channels[KINDS] = {{"vti", &datasets[0], NULL},
                                          {"vtr", &datasets[1], NULL},
                                          {"vts", &datasets[2], NULL},
                                          {"vtt", &datasets[3], NULL}};
    printf("address %p\n", (void *)indices);
    for (int step = 0; step < 3; step++) {
        fill(step);
        int published = step == 1 ? 1 : KINDS;
        if (mote_catalyst_publish(catalyst, step, 0.1 * step, channels, published, error))
            printf("reported: %s\n", error->message);
    }
    fill(9);
    mote_catalyst_finish(catalyst);
    return true;
}

int main(int argc, char **argv)
{
    mote_error error = {""};
    if (argc > 1 ? publish((const char *const *)argv + 1, argc - 1, &error) : write_files(&error))
        return 0;
    fprintf(stderr, "%s\n", error.message);
    return 1;
}
