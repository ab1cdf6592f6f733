/* The steps as a table. */
#include "core/trace/trace.h"

enum {
    STEP,
    PHASE,
    CHAPTER,
    ROUND,
    WAVE,
    ACTIVE_LANES,
    MASKED_LANES,
    START,
    DURATION,
    PHASE_NAME,
    COST,
    NARRATION,
    COLUMN_COUNT
};

static const char *const names[COLUMN_COUNT] = {"step",
                                                "phase",
                                                "chapter",
                                                "round",
                                                "wave",
                                                "active_lanes",
                                                "masked_lanes",
                                                "conceptual_start",
                                                "conceptual_duration",
                                                "phase_name",
                                                "cost",
                                                "narration"};

static void fill_row(const mote_trace_program *program, int row, void *const *columns)
{
    const mote_trace_step *step = &program->steps[row];
    int32_t counts[START] = {row, (int32_t)step->phase, step->chapter, step->round, step->wave};
    for (int lane = 0; lane < program->units * program->lanes; lane++) {
        counts[ACTIVE_LANES] += step->lanes[lane].activity == MOTE_LANE_ACTIVE;
        counts[MASKED_LANES] += step->lanes[lane].activity == MOTE_LANE_MASKED;
    }
    for (int column = 0; column < START; column++)
        ((int32_t *)columns[column])[row] = counts[column];
    ((double *)columns[START])[row] = step->start;
    ((double *)columns[DURATION])[row] = step->duration;
    ((const char **)columns[PHASE_NAME])[row] = mote_trace_phase_name(step->phase);
    ((const char **)columns[COST])[row] = mote_trace_cost_name(step->cost);
    ((const char **)columns[NARRATION])[row] = step->narration;
}

static mote_status make_table(mote_trace *trace, mote_error *error)
{
    int rows = trace->program.step_count;
    mote_array *arrays = NULL;
    void *columns[COLUMN_COUNT];
    ARENA_NEW(&trace->memory, arrays, COLUMN_COUNT, error);
    for (int i = 0; i < COLUMN_COUNT; i++) {
        mote_value_type type = i < START ? MOTE_INT32 : i < PHASE_NAME ? MOTE_FLOAT64 : MOTE_TEXT;
        char *values = NULL;
        ARENA_NEW(&trace->memory, values, rows * mote_value_size(type), error);
        columns[i] = values;
        arrays[i] =
            (mote_array){names[i], type == MOTE_FLOAT64 ? "s" : "", type, MOTE_ON_ROWS, 1, values};
    }
    for (int row = 0; row < rows; row++)
        fill_row(&trace->program, row, columns);
    trace->table = (mote_dataset){.name = "steps",
                                  .kind = MOTE_TABLE,
                                  .rows = (size_t)rows,
                                  .array_count = COLUMN_COUNT,
                                  .arrays = arrays};
    return MOTE_OK;
}

mote_status mote_trace_table(mote_trace *trace, const mote_dataset **table, mote_error *error)
{
    if (!trace->table.arrays)
        MOTE_TRY(make_table(trace, error));
    *table = &trace->table;
    return MOTE_OK;
}
