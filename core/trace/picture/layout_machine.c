/* Stacks the host, the bus and the device, with the largest numbers that let all of them fit. */
#include "core/trace/picture/layout.h"

enum { LEGIBLE_SIZE = 11, SMALLEST_SIZE = 3 };

/* One way to arrange the machine. */
typedef struct trial {
    const mote_trace_program *program;
    box area;
    int size;
    int memory_digits, private_digits;
    int columns;       /* where a one-dimensional array wraps */
    bool is_stacked;   /* a two-dimensional NDRange lies above global memory, not beside it */
    int units_per_row; /* of the device */
    int spare;         /* height to add to the gaps that values cross */
    int cell_width;
} trial;

static int tenths(const trial *plan, int count)
{
    return (plan->size * count + 5) / 10;
}

static int rows_for(int count, int columns)
{
    return (count + columns - 1) / columns;
}

static int narrowest_cell(const trial *plan, int digits)
{
    return digits * tenths(plan, 6) + tenths(plan, 5) + 1;
}

/* Returns the height of the arrays, under their ruler. */
static int place_arrays(const trial *plan, const machine_layout *machine, int y, grid *arrays)
{
    const mote_trace_program *program = plan->program;
    int x = plan->area.x + 2 * machine->margin + machine->label_width;
    int top = y, bottom = y += machine->small_row;
    for (int b = 0; b < program->buffer_count; b++) {
        arrays[b] = (grid){{x, y, plan->cell_width, machine->row}, plan->columns, machine->row};
        bottom = y + rows_for(cell_count(&program->buffers[b]), plan->columns) * machine->row;
        if (program->dimensions == 1)
            y = bottom + tenths(plan, 3);
        else
            x += plan->columns * plan->cell_width + machine->label_width;
    }
    return bottom - top;
}

static int place_device_memory(const trial *plan, machine_layout *machine, int y)
{
    const mote_trace_program *program = plan->program;
    int margin = machine->margin, row = machine->row;
    bool is_flat = program->dimensions == 1;
    box panel = {plan->area.x + margin, y, plan->area.width - 2 * margin, 0};
    int pitch = row + (is_flat ? machine->small_row : 0);
    machine->ndrange = machine->global = panel;
    machine->ndrange.height = row + rows_for(program->items, plan->columns) * pitch + margin +
                              (is_flat ? 0 : machine->small_row);
    if (is_flat || plan->is_stacked) {
        machine->global.y += machine->ndrange.height + margin;
    } else {
        int block = machine->label_width + plan->columns * plan->cell_width;
        machine->global.width = at_least(2 * block + 2 * margin, panel.width * 3 / 5);
        machine->ndrange.x += machine->global.width + margin;
        machine->ndrange.width -= machine->global.width + margin;
    }
    machine->items = (grid){{machine->ndrange.x + margin + machine->label_width,
                             y + row + machine->small_row, plan->cell_width, row},
                            plan->columns,
                            pitch};
    machine->global.height =
        row + place_arrays(plan, machine, machine->global.y + row, machine->global_arrays) + margin;
    return machine->global.y + machine->global.height;
}

/* Returns the panel's height, or 0 if it is too narrow. */
static int place_unit(const trial *plan, const machine_layout *machine, box panel,
                      unit_layout *unit)
{
    const mote_trace_program *program = plan->program;
    int x = panel.x + machine->unit_label, y = panel.y;
    int room = panel.width - machine->unit_label - machine->margin;
    int lane_width = at_most(tenths(plan, 75), room / program->lanes);
    if (lane_width < narrowest_cell(plan, plan->private_digits) ||
        panel.width < tenths(plan, 125) || (program->local_array && room < plan->cell_width))
        return 0;
    if (machine->shows_lanes) {
        y += machine->margin;
        unit->lanes = (grid){{x, y, lane_width, machine->row}, program->lanes, machine->row};
        y += (2 + program->private_count) * machine->row;
        unit->notes = (box){x, y, lane_width, machine->row};
        y += machine->row + machine->margin;
    }
    if (machine->shows_lanes && program->local_array) {
        int columns = program->group_size;
        while (columns * plan->cell_width > room)
            columns /= 2;
        y += tenths(plan, 15) + plan->spare / 2;
        unit->local = (grid){{x, y, plan->cell_width, machine->row}, columns, machine->row};
        y += program->group_size / columns * machine->row + machine->small_row;
    }
    unit->footer = (box){panel.x, y, panel.width, machine->row};
    unit->panel = panel;
    return unit->panel.height = y + machine->row - panel.y;
}

/* Returns the bottom of the last row of units, or 0 if they do not fit. */
static int place_units(const trial *plan, machine_layout *machine, int y)
{
    int pitch = (plan->area.width - machine->margin) / plan->units_per_row, height = 0;
    for (int unit = 0; unit < plan->program->units; unit++) {
        int column = unit % plan->units_per_row;
        if (unit > 0 && column == 0)
            y += height + machine->margin;
        box panel = {plan->area.x + machine->margin + column * pitch, y, pitch - machine->margin,
                     0};
        height = place_unit(plan, machine, panel, &machine->units[unit]);
        if (height == 0)
            return 0;
    }
    return y + height;
}

static bool choose_cell_width(trial *plan, const machine_layout *machine)
{
    const mote_trace_program *program = plan->program;
    int blocks = program->dimensions == 1 ? 1 : plan->is_stacked ? 2 : 3;
    int room = plan->area.width - (blocks == 3 ? 7 : 4) * machine->margin;
    int narrowest = narrowest_cell(plan, plan->memory_digits);
    int widest = tenths(plan, 42);
    if (program->local_array) {
        int local_room = (plan->area.width - machine->margin) / plan->units_per_row -
                         machine->unit_label - 2 * machine->margin;
        widest = at_most(widest, at_least(narrowest, local_room / program->group_size));
    }
    plan->cell_width = at_most(widest, (room / blocks - machine->label_width) / plan->columns);
    return plan->cell_width >= narrowest && plan->area.width >= tenths(plan, 360);
}

/* Returns the height that is left over, which is negative if the machine does not fit. */
static int place_machine(trial *plan, bool shows_host_arrays, bool shows_lanes,
                         machine_layout *machine)
{
    *machine = (machine_layout){.size = plan->size,
                                .row = tenths(plan, 15),
                                .small_row = tenths(plan, 11),
                                .margin = tenths(plan, 4),
                                .label_width = tenths(plan, 36),
                                .unit_label = tenths(plan, 30),
                                .shows_host_arrays = shows_host_arrays,
                                .shows_lanes = shows_lanes};
    if (!choose_cell_width(plan, machine))
        return -1;
    box area = plan->area;
    int y = area.y + machine->row + machine->margin;
    if (shows_host_arrays)
        y += place_arrays(plan, machine, y, machine->host_arrays);
    machine->host = (box){area.x, area.y, area.width, y + machine->margin - area.y};
    machine->bus = (box){area.x, y + machine->margin, area.width, machine->row + plan->spare / 2};
    machine->device = (box){area.x, machine->bus.y + machine->bus.height, area.width, 0};
    y = place_device_memory(plan, machine, machine->device.y + machine->row);
    y = place_units(plan, machine,
                    y + (shows_lanes ? 2 * machine->row + plan->spare : machine->margin));
    if (y == 0)
        return -1;
    machine->device.height = y + machine->margin - machine->device.y;
    machine->legend = (box){area.x, y + machine->margin, area.width, machine->row};
    return area.y + area.height - (machine->legend.y + machine->row);
}

static int place_both(trial *plan, bool takes_turns, machine_layout planned[2])
{
    return at_most(place_machine(plan, true, !takes_turns, &planned[0]),
                   place_machine(plan, !takes_turns, true, &planned[1]));
}

static bool try_arrangements(trial *plan, bool takes_turns, machine_layout planned[2])
{
    const mote_trace_program *program = plan->program;
    bool is_flat = program->dimensions == 1;
    for (int per_row = program->units;; per_row = (per_row + 1) / 2) {
        for (int choice = 0; choice < (is_flat ? 4 : 2); choice++) {
            plan->units_per_row = per_row;
            plan->columns = at_most(program->global[0], MOTE_TRACE_MAX_ITEMS >> choice);
            plan->is_stacked = choice == 1;
            int left_over = place_both(plan, takes_turns, planned);
            if (left_over < 0)
                continue;
            /* The bus takes half a share, the gap above the units one, and each local memory half.
             */
            int halves = 3 + (program->local_array ? rows_for(program->units, per_row) : 0);
            plan->spare = at_most(tenths(plan, 50), 2 * left_over / halves);
            place_both(plan, takes_turns, planned);
            return true;
        }
        if (per_row == 1)
            return false;
    }
}

/* At least two, which a work-item's number may need. */
static int most_digits(const mote_trace_program *program, int first_array, int last_array)
{
    for (int i = 0; i < program->step_count; i++)
        for (int j = 0; j < program->steps[i].change_count; j++) {
            const mote_trace_cell *change = &program->steps[i].changes[j];
            if (change->array >= first_array && change->array <= last_array && change->value > 99)
                return 3;
        }
    return 2;
}

void plan_machine(const mote_trace_program *program, box area, int size, machine_layout planned[2])
{
    trial plan = {.program = program,
                  .area = area,
                  .memory_digits = most_digits(program, MOTE_TRACE_HOST, MOTE_TRACE_LOCAL),
                  .private_digits =
                      most_digits(program, MOTE_TRACE_PRIVATE, MOTE_TRACE_OBJECTS - 1)};
    for (plan.size = size; plan.size >= LEGIBLE_SIZE; plan.size--)
        if (try_arrangements(&plan, false, planned))
            return;
    for (plan.size = size; plan.size >= SMALLEST_SIZE; plan.size--)
        if (try_arrangements(&plan, true, planned))
            return;
    planned[0] = planned[1] = (machine_layout){.size = 0};
}
