#include "core/device/self_test.h"

#include "core/verify/problem.h"
#include "kernels/selftest/selftest.h"

#include <string.h>

enum { SELFTEST_KERNELS(KERNEL_ENUMERATOR) };
enum { GROUPS = 16, GROUP_SAMPLES = 256 };

typedef struct {
    int32_t rows[PROBE_COUNT][GROUPS * GROUP_SAMPLES];
} probe_results;

/* The results belong to the device. */
static mote_status probe(device *target, const probe_results **results, mote_error *error)
{
    device_program *program = NULL;
    const probe_params params = {GROUP_SAMPLES};
    kernel_launch launch = {.kernel = KERNEL_probe_arithmetic,
                            .params = &params,
                            .groups = GROUPS,
                            .local_bytes = GROUP_SAMPLES * sizeof(float)};
    void *mapped = NULL;
    MOTE_TRY(device_load(target, &selftest_program, &program, error));
    MOTE_TRY(device_allocate(target, sizeof **results, &launch.buffers[0], error));
    MOTE_TRY(device_launch(target, program, &launch, error));
    MOTE_TRY(device_map(target, launch.buffers[0], sizeof **results, MAP_READ, &mapped, error));
    *results = mapped;
    return MOTE_OK;
}

static mote_status compare(device *target, device *reference, const char **flaw, mote_error *error)
{
    static const char *const flaws[PROBE_COUNT] = {
        [PROBE_INTEGERS] = "its integer arithmetic is wrong",
        [PROBE_CONVERSION] = "it rounds conversions differently",
        [PROBE_SUM_ORDER] = "it reorders or rounds sums differently",
        [PROBE_CONTRACTION] = "it fuses multiplications with additions",
        [PROBE_DIVISION] = "its division is not correctly rounded",
        [PROBE_SQUARE_ROOT] = "its square root is not correctly rounded",
        [PROBE_ELEMENTARY] = "it evaluates Mote's elementary functions differently",
        [PROBE_LOCAL_MEMORY] = "its work-items do not share local memory correctly"};
    const probe_results *found = NULL;
    const probe_results *expected = NULL;
    MOTE_TRY(probe(target, &found, error));
    MOTE_TRY(probe(reference, &expected, error));
    int row = 0;
    while (row < PROBE_COUNT && !memcmp(found->rows[row], expected->rows[row], sizeof *found->rows))
        row++;
    *flaw = row < PROBE_COUNT ? flaws[row] : "";
    return MOTE_OK;
}

mote_status self_test(device *target, const char **flaw, mote_error *error)
{
    const mote_device_settings plainest = {.device = "cpu:baseline", .threads = 1};
    device *reference = NULL;
    MOTE_TRY(device_open(&plainest, &reference, error));
    mote_status status = compare(target, reference, flaw, error);
    device_close(reference);
    return status;
}

static mote_status solve(const mote_device_settings *settings, uint64_t *digest, mote_error *error)
{
    device *target = NULL;
    const probe_results *results = NULL;
    MOTE_TRY(device_open(settings, &target, error));
    mote_status status = probe(target, &results, error);
    if (status == MOTE_OK)
        digest_bytes(digest, results, sizeof *results);
    device_close(target);
    return status;
}

const verify_problem arithmetic_problem = {"arithmetic", solve};
