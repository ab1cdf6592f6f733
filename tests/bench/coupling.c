/* What a step of a coupled program costs, beside its neutrons.
 *
 *     coupling_bench MODEL [STEPS [SCRIPT]]
 *
 * Each step changes the density of every material, and then of every instance of the cell that has
 * the most. With a script, results are published too. */
#include <malloc.h>
#include <mote/catalyst.h>
#include <mote/edit.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static mote_error error;

static void check(mote_status status)
{
    if (status == MOTE_OK)
        return;
    (void)fprintf(stderr, "%s\n", error.message);
    exit(EXIT_FAILURE);
}

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static int by_value(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static double median(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, by_value);
    return values[count / 2];
}

static double *allocate(int count)
{
    double *values = calloc((size_t)count + 1, sizeof *values);
    if (!values)
        exit(EXIT_FAILURE);
    return values;
}

static void update_materials(mote_transport *run, int step)
{
    for (int i = 0; i < mote_transport_count(run).materials; i++) {
        mote_material material = mote_transport_material(run, i);
        double density = material.density * (step % 2 ? 1.01 : 1 / 1.01);
        check(mote_transport_set_material(run, material.id, MOTE_DENSITY, density, &error));
    }
    check(mote_transport_restart(run, MOTE_FROM_LAST_SOURCE, &error));
}

static int most_repeated_cell(const mote_transport *run)
{
    int found = 0, most = 0;
    for (int i = 0; i < mote_transport_count(run).cells; i++) {
        mote_cell cell = mote_transport_cell(run, i);
        if (!cell.is_filled && cell.instances > most) {
            most = cell.instances;
            found = i;
        }
    }
    return found;
}

static void update_instances(mote_transport *run, int step)
{
    int index = most_repeated_cell(run);
    mote_cell cell = mote_transport_cell(run, index);
    double *densities = allocate(cell.instances);
    double first = mote_transport_instance(run, index, 0).density;
    for (int i = 0; i < cell.instances; i++)
        densities[i] = first * (1 - 0.01 * (1 + step % 2) * i / cell.instances);
    check(mote_transport_set_instances(run, cell.id, MOTE_DENSITY, densities,
                                       (size_t)cell.instances, &error));
    check(mote_transport_restart(run, MOTE_FROM_LAST_SOURCE, &error));
    free(densities);
}

static void time_updates(mote_transport *run, void (*update)(mote_transport *, int), double opening,
                         const char *what)
{
    enum { REPEATS = 21 };
    double times[REPEATS];
    for (int step = 0; step < REPEATS; step++) {
        check(mote_transport_finish(run, &error));
        double start = milliseconds();
        update(run, step);
        times[step] = milliseconds() - start;
    }
    double first = times[0], usual = median(times + 1, REPEATS - 1);
    printf("update of %s: %.3f ms, %.1f%% of the set-up; the first took %.3f ms\n", what, usual,
           100 * usual / opening, first);
}

static void print_memory(int step)
{
    long pages = 0;
    char text[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    if (file && fgets(text, sizeof text, file)) {
        char *resident = NULL;
        (void)strtol(text, &resident, 10);
        pages = strtol(resident, NULL, 10);
    }
    if (file)
        (void)fclose(file);
    struct mallinfo2 heap = mallinfo2();
    printf("after %4d steps: %zu KiB allocated, %ld KiB resident\n", step,
           (heap.uordblks + heap.hblkhd) >> 10, pages * sysconf(_SC_PAGESIZE) >> 10);
}

static void run_steps(mote_transport *run, mote_catalyst *catalyst, int steps)
{
    double *skipped = allocate(steps);
    int skipped_count = 0;
    for (int step = 0; step < steps; step++) {
        update_instances(run, step);
        check(mote_transport_finish(run, &error));
        const mote_dataset *const *results = NULL;
        int count = 0;
        check(mote_transport_results(run, &results, &count, &error));
        if (catalyst) {
            mote_channel channel = {.name = "neutrons", .dataset = results[0]};
            bool is_wanted = mote_catalyst_wants(catalyst, step, step);
            double start = milliseconds();
            check(mote_catalyst_publish(catalyst, step, step, &channel, 1, &error));
            if (!is_wanted)
                skipped[skipped_count++] = milliseconds() - start;
        }
        if (step + 1 == steps / 10 || step + 1 == steps / 2 || step + 1 == steps)
            print_memory(step + 1);
    }
    if (skipped_count > 0)
        printf("a step that no script wants: %.4f ms (median of %d)\n",
               median(skipped, skipped_count), skipped_count);
    free(skipped);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        (void)fputs("usage: coupling_bench MODEL [STEPS [SCRIPT]]\n", stderr);
        return 2;
    }
    mote_transport_settings settings = mote_transport_default_settings();
    settings.particles = 200;
    settings.batches = 2;
    settings.inactive = 1;
    mote_transport *run = NULL;
    double start = milliseconds();
    check(mote_transport_open(argv[1], &settings, NULL, &run, &error));
    double opening = milliseconds() - start;
    printf("set-up: %.1f ms on %s\n", opening, mote_transport_summarize(run).device);
    time_updates(run, update_materials, opening, "every material");
    char what[64];
    (void)snprintf(what, sizeof what, "%d instances",
                   mote_transport_cell(run, most_repeated_cell(run)).instances);
    time_updates(run, update_instances, opening, what);

    mote_catalyst *catalyst = NULL;
    if (argc > 3)
        check(mote_catalyst_start((const char *const *)argv + 3, 1, NULL, &catalyst, &error));
    run_steps(run, catalyst, argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0);
    mote_catalyst_finish(catalyst);
    mote_transport_close(run);
    return 0;
}
