/* Measures what one core can do at most, with each instruction set that it has: the limits that
 * kernels are held against. There is no fused multiply-add, since exact mode forbids it.
 *     peak [--json]
 * Rates are of single lanes, in the thread's own processor time, and the best of several tries. */
#include "core/device/native.h"
#include "tests/bench/peak_kernels.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

extern const kernel_program peak_program;
enum { PEAK_KERNELS(KERNEL_ENUMERATOR) };

enum { KIB = 1 << 10, MIB = 1 << 20, LARGEST_TABLE = 256 * MIB, LINE_WORDS = 16, TRIES = 5 };
static const double shortest_try = 2e-3; /* s */

typedef enum { LANE_RATE, BANDWIDTH, LATENCY } measure_kind;
static const char *const units[] = {"G/s", "GB/s", "ns"};

typedef struct {
    const char *name;
    int kernel;
    measure_kind kind;
    int bytes; /* of the table */
} measure;

/* The sizes are meant to fit the first, second and third level of cache, and then none. */
#define AT_EACH_SIZE(name, kernel, kind)                                                           \
    {name " 16 KiB", kernel, kind, 16 * KIB}, {name " 256 KiB", kernel, kind, 256 * KIB},          \
        {name " 8 MiB", kernel, kind, 8 * MIB},                                                    \
    {                                                                                              \
        name " 256 MiB", kernel, kind, LARGEST_TABLE                                               \
    }

static const measure measures[] = {
    {"add", KERNEL_adds, LANE_RATE, KIB},
    {"multiply", KERNEL_multiplies, LANE_RATE, KIB},
    {"add or multiply", KERNEL_multiplies_and_adds, LANE_RATE, KIB},
    {"divide", KERNEL_divides, LANE_RATE, KIB},
    {"square root", KERNEL_square_roots, LANE_RATE, KIB},
    {"integer add or xor", KERNEL_integer_operations, LANE_RATE, KIB},
    {"64-bit product", KERNEL_wide_multiplies, LANE_RATE, KIB},
    AT_EACH_SIZE("gather", KERNEL_gathers, LANE_RATE),
    AT_EACH_SIZE("row gather", KERNEL_row_gathers, LANE_RATE),
    {"unaligned read 16 KiB", KERNEL_unaligned_reads, BANDWIDTH, 16 * KIB},
    AT_EACH_SIZE("read", KERNEL_reads, BANDWIDTH),
    AT_EACH_SIZE("copy", KERNEL_copies, BANDWIDTH),
    AT_EACH_SIZE("latency", KERNEL_dependent_loads, LATENCY)};
enum { MEASURES = sizeof measures / sizeof *measures };

typedef struct {
    instruction_set isa;
    void *buffers[2]; /* the table and the sink */
} probe;

static double thread_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* A congruential generator of full period visits every line, in no order that prefetching sees. */
static void link_lines(uint32_t *table, int words)
{
    const uint32_t lines = words / LINE_WORDS;
    for (uint32_t line = 0; line < lines; line++)
        table[line * LINE_WORDS] = (line * 1664525U + 1013904223U) % lines * LINE_WORDS;
}

/* Everything but the latencies, which come last, works on a table of ones. */
static void fill_with_ones(float *table)
{
    for (size_t word = 0; word < LARGEST_TABLE / sizeof *table; word++)
        table[word] = 1;
}

static double time_steps(const probe *on, int kernel, peak_params params)
{
    const native_group group = {0, 1, NULL};
    const double start = thread_seconds();
    peak_program.native[on->isa][kernel].run_group(&group, &params, on->buffers);
    return thread_seconds() - start;
}

static double take_measure(const probe *on, measure what)
{
    peak_params params = {1, what.bytes / (int)sizeof(float)};
    memset(on->buffers[1], 0, sizeof(float) * MAX_LANES);
    if (what.kind == LATENCY) {
        link_lines(on->buffers[0], params.words);
        params.steps = (int)fmin((double)params.words / LINE_WORDS, 1 << 17);
    }
    while (time_steps(on, what.kernel, params) < shortest_try)
        params.steps *= 2;
    double seconds = INFINITY;
    for (int attempt = 0; attempt < TRIES; attempt++)
        seconds = fmin(seconds, time_steps(on, what.kernel, params));
    const double step_ns = 1e9 * seconds / params.steps;
    const int lanes = (const int[]){[ISA_BASELINE] = 4, [ISA_AVX2] = 8, [ISA_AVX512] = 16}[on->isa];
    return what.kind == LATENCY     ? step_ns
           : what.kind == BANDWIDTH ? what.bytes / step_ns
                                    : CHAINS * lanes / step_ns;
}

static void print_json(double figures[MEASURES][ISA_COUNT])
{
    for (int row = 0; row < MEASURES; row++) {
        printf("%s\"%s\": {\"unit\": \"%s\"", row ? ",\n " : "{", measures[row].name,
               units[measures[row].kind]);
        for (int isa = 0; isa < ISA_COUNT; isa++)
            if (instruction_set_is_available(isa))
                printf(", \"%s\": %.4g", instruction_set_name(isa), figures[row][isa]);
        putchar('}');
    }
    puts("}");
}

static void print_table(double figures[MEASURES][ISA_COUNT])
{
    printf("%28s", "");
    for (int isa = 0; isa < ISA_COUNT; isa++)
        if (instruction_set_is_available(isa))
            printf("%10s", instruction_set_name(isa));
    for (int row = 0; row < MEASURES; row++) {
        printf("\n%-23s%-5s", measures[row].name, units[measures[row].kind]);
        for (int isa = 0; isa < ISA_COUNT; isa++)
            if (instruction_set_is_available(isa))
                printf("%10.2f", figures[row][isa]);
    }
    putchar('\n');
}

/* The device layer provides the memory, so that its pages are as large as the engines'. */
static mote_status measure_all(device *cpu, bool as_json, mote_error *error)
{
    probe on;
    const size_t sizes[] = {LARGEST_TABLE + KIB, sizeof(float) * CHAINS * MAX_LANES};
    for (int i = 0; i < 2; i++) {
        device_buffer *buffer = NULL;
        MOTE_TRY(device_allocate(cpu, sizes[i], &buffer, error));
        MOTE_TRY(device_map(cpu, buffer, sizes[i], MAP_UPDATE, &on.buffers[i], error));
    }
    fill_with_ones(on.buffers[0]);
    double figures[MEASURES][ISA_COUNT];
    for (int row = 0; row < MEASURES; row++)
        for (on.isa = 0; on.isa < ISA_COUNT; on.isa++)
            if (instruction_set_is_available(on.isa))
                figures[row][on.isa] = take_measure(&on, measures[row]);
    (as_json ? print_json : print_table)(figures);
    return MOTE_OK;
}

int main(int count, char **arguments)
{
    static const mote_device_settings one_core = {.device = "cpu", .threads = 1};
    const bool as_json = count == 2 && strcmp(arguments[1], "--json") == 0;
    mote_error error = {"usage: peak [--json]"};
    device *cpu = NULL;
    mote_status status =
        count == 1 || as_json ? device_open(&one_core, &cpu, &error) : MOTE_BAD_SETTING;
    if (status == MOTE_OK)
        status = measure_all(cpu, as_json, &error);
    device_close(cpu);
    if (status != MOTE_OK)
        (void)fprintf(stderr, "%s\n", error.message);
    return status != MOTE_OK;
}
