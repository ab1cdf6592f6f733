#include "core/device/experience.h"

#include "core/base/digest.h"

#include <math.h>
#include <string.h>

/* What a first compilation is taken to cost. */
#define COMPILE_SECONDS 5.0

/* A device that lost may have been busy, so a job this long tries it again. */
#define SECOND_CHANCE_SECONDS 120.0

static void recall(cache_key key, double *figures, size_t count)
{
    arena memory = {0};
    size_t bytes = 0;
    const void *stored = cache_fetch(key, &memory, &bytes);
    if (stored && bytes == count * sizeof *figures)
        memcpy(figures, stored, bytes);
    arena_free(&memory);
}

experience recall_experience(const opencl_candidate *candidate, const kernel_program *source,
                             bool relaxed, uint64_t kind)
{
    experience known = {.program_key = opencl_program_key(candidate, source, relaxed)};
    digest_text(&known.program_key.slot, "experience 1");
    known.job_key = known.program_key;
    digest_bytes(&known.job_key.slot, &kind, sizeof kind);
    double of_job[2] = {0};
    recall(known.program_key, &known.entry_seconds, 1);
    recall(known.job_key, of_job, 2);
    known.speedup = of_job[0];
    known.waited = of_job[1];
    return known;
}

void remember_experience(const experience *known)
{
    const double of_job[2] = {known->speedup, known->waited};
    if (known->entry_seconds > 0)
        cache_store(known->program_key, &known->entry_seconds, sizeof known->entry_seconds);
    cache_store(known->job_key, of_job, sizeof of_job);
}

double work_worth_moving(const experience *known)
{
    double entry = known->entry_seconds > 0 ? known->entry_seconds : COMPILE_SECONDS;
    if (known->speedup == 0)
        return fmax(2 * entry - known->waited, LEAST_WORK);
    /* Moving wins once work >= CLEAR_MARGIN * (entry + work / speedup). */
    double gain = 1 - CLEAR_MARGIN / known->speedup;
    double second_chance = SECOND_CHANCE_SECONDS + 50 * entry;
    return gain > 0 ? fmin(fmax(CLEAR_MARGIN * entry / gain, LEAST_WORK), second_chance)
                    : second_chance;
}
