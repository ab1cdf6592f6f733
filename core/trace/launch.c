/* The device at work: rounds of work-groups, waves within a group, segments between barriers. */
#include "core/trace/recorder.h"

#include <string.h>

enum { MAX_NESTING = 4 };

/* A bit for each lane of the device: unit * P + element. */
typedef uint32_t lane_mask;

/* Where the same wave of every busy unit stands in the kernel. */
typedef struct wave {
    int number;
    const statement *next;
    lane_mask filled, active;
    int depth;
    struct {
        lane_mask outer, taken;
        const statement *opening;
    } blocks[MAX_NESTING];
} wave;

typedef struct launch {
    recorder *record;
    const mote_trace_program *program;
    int first_group, busy_units;
} launch;

static lane_mask lanes_of_unit(const launch *self, int unit)
{
    return ((1U << self->program->lanes) - 1) << unit * self->program->lanes;
}

static work_item work_item_on(const launch *self, const wave *current, int lane)
{
    const mote_trace_program *program = self->program;
    int group = self->first_group + lane / program->lanes;
    int local_id = current->number * program->lanes + lane % program->lanes;
    int item = item_of(program, group, local_id);
    return (work_item){.global_id = {item % program->global[0], item / program->global[0]},
                       .local_id = local_id,
                       .group = group,
                       .width = program->global[0],
                       .group_size = program->group_size,
                       .recorder = self->record,
                       .item = item,
                       .lane = lane,
                       .note = self->record->lanes[lane].note};
}

/* Runs a statement on the active lanes, and returns those on which its test holds. */
static lane_mask run_lanes(const launch *self, const wave *current, const statement *line)
{
    lane_mask holds = 0;
    for (lane_mask rest = current->filled; rest; rest &= rest - 1) {
        int index = __builtin_ctz(rest);
        work_item item = work_item_on(self, current, index);
        mote_trace_lane *lane = &self->record->lanes[index];
        lane->item = (int8_t)item.item;
        lane->activity = MOTE_LANE_ACTIVE;
        if (line->kind == STATEMENT_BARRIER) {
            lane->activity = MOTE_LANE_WAITING;
            strcpy(lane->note, "waits");
        } else if (!(current->active >> index & 1)) {
            lane->activity = MOTE_LANE_MASKED;
            strcpy(lane->note, "masked");
        } else if (line->test) {
            holds |= (lane_mask)line->test(&item) << index;
            if (!lane->note[0])
                strcpy(lane->note, holds >> index & 1 ? "yes" : "no");
        } else {
            line->run(&item);
        }
    }
    self->record->step.wave = current->number;
    self->record->step.kernel_tag = line->tag;
    return holds;
}

static void narrate_masks(const launch *self, const wave *current)
{
    int masked[MOTE_TRACE_MAX_UNITS], count = 0;
    for (int unit = 0; unit < self->busy_units; unit++)
        if (!(current->active & lanes_of_unit(self, unit)))
            masked[count++] = unit;
    if (count == 0)
        return;
    narrate(self->record, " On unit%s", plural(count));
    for (int i = 0; i < count; i++)
        narrate(self->record, "%s %d", i == 0 ? "" : i + 1 < count ? "," : " and", masked[i]);
    narrate(self->record, " the whole wave is masked: hardware would skip it.");
}

static lane_mask run_step(const launch *self, const wave *current, const statement *line)
{
    lane_mask holds = run_lanes(self, current, line);
    narrate(self->record, "%s", current->active ? line->narration : "No lane takes this line.");
    int tested = __builtin_popcount(current->active);
    if (line->kind == STATEMENT_WHILE && tested > 0 && !holds)
        narrate(self->record, " Now the test fails on every active lane, so the loop ends.");
    else if (line->test && tested > 0)
        narrate(self->record, " The test is true on %d of %d active lane%s.",
                __builtin_popcount(holds), tested, plural(tested));
    narrate_masks(self, current);
    record_step(self->record, line->cost);
    return holds;
}

static const statement *after_loop(const statement *opening)
{
    int depth = 0;
    do {
        depth += (opening->kind == STATEMENT_WHILE) - (opening->kind == STATEMENT_END_WHILE);
        opening++;
    } while (depth > 0);
    return opening;
}

static void open_block(wave *current, const statement *opening)
{
    current->blocks[current->depth].outer = current->active;
    current->blocks[current->depth++].opening = opening;
}

static void test_loop(const launch *self, wave *current)
{
    const statement *opening = current->blocks[current->depth - 1].opening;
    current->active = run_step(self, current, opening);
    current->next = current->active ? opening + 1 : after_loop(opening);
    if (!current->active)
        current->active = current->blocks[--current->depth].outer;
}

/* Takes a wave to its next barrier, which it returns, or to the kernel's end. */
static const statement *run_segment(const launch *self, wave *current)
{
    while (current->next->kind != STATEMENT_STOP && self->record->status == MOTE_OK) {
        const statement *line = current->next++;
        int top = current->depth - 1;
        switch (line->kind) {
        case STATEMENT_IF:
            open_block(current, line);
            current->active = current->blocks[top + 1].taken = run_step(self, current, line);
            break;
        case STATEMENT_ELSE:
            current->active = current->blocks[top].outer & ~current->blocks[top].taken;
            break;
        case STATEMENT_END_IF:
            current->active = current->blocks[--current->depth].outer;
            break;
        case STATEMENT_WHILE:
            open_block(current, line);
            test_loop(self, current);
            break;
        case STATEMENT_END_WHILE:
            test_loop(self, current);
            break;
        case STATEMENT_BARRIER:
            return line;
        default:
            run_step(self, current, line);
        }
    }
    return NULL;
}

static void reach_barrier(const launch *self, const wave *current, const statement *barrier)
{
    int waves = self->program->waves, late = waves - 1 - current->number;
    run_lanes(self, current, barrier);
    if (late > 0) {
        narrate(self->record,
                "Wave %d waits at the barrier and gives up the lanes: %d more wave%s of its group "
                "must get here first.",
                current->number, late, plural(late));
    } else {
        narrate(self->record, "%s, so it opens: %s.",
                waves > 1 ? "The group's last wave reaches the barrier"
                          : "The whole group reaches the barrier in one wave",
                barrier->narration);
        for (lane_mask rest = current->filled; rest; rest &= rest - 1)
            strcpy(self->record->lanes[__builtin_ctz(rest)].note, "released");
    }
    record_step(self->record, barrier->cost);
}

static void run_groups(const launch *self)
{
    const mote_trace_program *program = self->program;
    wave waves[MOTE_TRACE_MAX_ITEMS];
    for (int w = 0; w < program->waves; w++) {
        waves[w] = (wave){.number = w, .next = self->record->trace->kernel->statements};
        for (int lane = 0; lane < self->busy_units * program->lanes; lane++)
            if (w * program->lanes + lane % program->lanes < program->group_size)
                waves[w].filled |= 1U << lane;
        waves[w].active = waves[w].filled;
    }
    const statement *barrier = NULL;
    do {
        for (int w = 0; w < program->waves; w++) {
            barrier = run_segment(self, &waves[w]);
            if (barrier)
                reach_barrier(self, &waves[w], barrier);
        }
    } while (barrier);
    self->record->step.wave = -1;
}

static void dispatch(const launch *self)
{
    const mote_trace_program *program = self->program;
    recorder *record = self->record;
    for (int unit = 0; unit < self->busy_units; unit++) {
        record_change(record, MOTE_TRACE_UNITS, unit, self->first_group + unit);
        record_change(record, MOTE_TRACE_GROUPS, self->first_group + unit, MOTE_GROUP_RUNNING);
    }
    if (self->busy_units == 1)
        narrate(record, "Work-group %d goes to unit 0", self->first_group);
    else
        narrate(record, "Work-groups %d %s %d go to a unit each", self->first_group,
                self->busy_units == 2 ? "and" : "to", self->first_group + self->busy_units - 1);
    int idle = program->units - self->busy_units;
    if (idle > 0)
        narrate(record, ", and none is left for the other unit%s", plural(idle));
    if (program->waves == 1)
        narrate(record, ". A whole group fits on the lanes at once, so it runs as one wave.");
    else
        narrate(record, ". A group's %d work-items take turns on %d lane%s, in %d waves.",
                program->group_size, program->lanes, plural(program->lanes), program->waves);
    record->step.kernel_tag = "begin";
    record_step(record, MOTE_COST_CONTROL);
}

static void retire(const launch *self)
{
    const mote_trace_program *program = self->program;
    recorder *record = self->record;
    for (int unit = 0; unit < self->busy_units; unit++) {
        int group = self->first_group + unit;
        record_change(record, MOTE_TRACE_UNITS, unit, MOTE_TRACE_BLANK);
        record_change(record, MOTE_TRACE_GROUPS, group, MOTE_GROUP_DONE);
        for (int i = 0; i < program->group_size; i++) {
            if (program->local_array)
                record_change(record, MOTE_TRACE_LOCAL, unit * program->group_size + i,
                              MOTE_TRACE_BLANK);
            for (int variable = 0; variable < program->private_count; variable++)
                record_change(record, MOTE_TRACE_PRIVATE + variable, item_of(program, group, i),
                              MOTE_TRACE_BLANK);
        }
    }
    int left = program->groups - self->first_group - self->busy_units;
    narrate(record, "%s private%s memory is gone; ",
            self->busy_units == 1 ? "The group ends, and its" : "The groups end, and their",
            program->local_array ? " and local" : "");
    if (left > 0)
        narrate(record, "%d more %s waiting for a free unit.", left,
                left == 1 ? "group is" : "groups are");
    else
        narrate(record, "no group is left, so the kernel has finished.");
    record->step.kernel_tag = "end";
    record_step(record, MOTE_COST_CONTROL);
}

void simulate_launch(recorder *record)
{
    const mote_trace_program *program = &record->trace->program;
    record->step.phase = MOTE_PHASE_EXECUTION;
    for (int round = 0; round < program->rounds; round++) {
        int first = round * program->units, left = program->groups - first;
        launch self = {record, program, first, left < program->units ? left : program->units};
        record_chapter(record);
        record->step.round = round;
        dispatch(&self);
        run_groups(&self);
        retire(&self);
    }
    record->step.round = -1;
}
