#include "core/device/timeline.h"

#include "core/base/arena.h"
#include "core/base/clock.h"
#include "core/base/float_mode.h"

#include <math.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT_COLUMNS = 3, NUMBER_COLUMNS = 6, COLUMNS = TEXT_COLUMNS + NUMBER_COLUMNS };

typedef struct {
    timeline_event *items;
    size_t count, room;
} event_list;

struct mote_timeline {
    pthread_mutex_t lock;
    double origin;
    size_t most_events, left_out;
    event_list events, totals;
    arena texts; /* of the totals, which the events share */

    arena table_memory;
    mote_array columns[COLUMNS];
    mote_attribute attribute;
    mote_dataset table;
};

mote_status mote_timeline_create(size_t most_events, mote_timeline **created, mote_error *error)
{
    mote_timeline *timeline = *created = calloc(1, sizeof *timeline);
    if (!timeline)
        return MOTE_FAIL(error, MOTE_NO_MEMORY, "out of memory");
    pthread_mutex_init(&timeline->lock, NULL);
    fenv_t host_mode = float_mode_reset();
    timeline->origin = clock_seconds();
    float_mode_restore(&host_mode);
    timeline->most_events = most_events;
    return MOTE_OK;
}

void mote_timeline_destroy(mote_timeline *timeline)
{
    if (!timeline)
        return;
    pthread_mutex_destroy(&timeline->lock);
    free(timeline->events.items);
    free(timeline->totals.items);
    arena_free(&timeline->texts);
    arena_free(&timeline->table_memory);
    free(timeline);
}

static timeline_event *append(event_list *list, timeline_event event)
{
    if (list->count == list->room) {
        size_t room = 2 * list->room + 64;
        timeline_event *items = realloc(list->items, room * sizeof *items);
        if (!items)
            return NULL;
        *list = (event_list){items, list->count, room};
    }
    list->items[list->count] = event;
    return &list->items[list->count++];
}

static timeline_event *total_for(mote_timeline *timeline, const timeline_event *event)
{
    for (size_t i = 0; i < timeline->totals.count; i++) {
        timeline_event *total = &timeline->totals.items[i];
        if (total->activity == event->activity && strcmp(total->name, event->name) == 0 &&
            strcmp(total->device, event->device) == 0)
            return total;
    }
    timeline_event total = {.device = arena_format(&timeline->texts, "%s", event->device),
                            .name = arena_format(&timeline->texts, "%s", event->name),
                            .activity = event->activity,
                            .start = event->start};
    return total.device && total.name ? append(&timeline->totals, total) : NULL;
}

static bool keep(mote_timeline *timeline, timeline_event event)
{
    timeline_event *total = total_for(timeline, &event);
    if (!total)
        return false;
    event.count = 1;
    event.device = total->device;
    event.name = total->name;
    total->count++;
    total->seconds += event.seconds;
    total->bytes += event.bytes;
    total->lanes.particles += event.lanes.particles;
    total->lanes.live_steps += event.lanes.live_steps;
    total->lanes.steps += event.lanes.steps;
    return timeline->events.count < timeline->most_events && append(&timeline->events, event);
}

void timeline_add(mote_timeline *timeline, timeline_event event)
{
    if (!timeline)
        return;
    pthread_mutex_lock(&timeline->lock);
    timeline->left_out += !keep(timeline, event);
    pthread_mutex_unlock(&timeline->lock);
}

const char *timeline_first_fault(mote_timeline *timeline)
{
    const char *words = NULL;
    pthread_mutex_lock(&timeline->lock);
    for (size_t i = 0; i < timeline->totals.count && !words; i++)
        if (timeline->totals.items[i].activity == ACTIVITY_FAULT)
            words = timeline->totals.items[i].name;
    pthread_mutex_unlock(&timeline->lock);
    return words;
}

static void fill_row(const timeline_event *event, double origin, size_t rows, const char **texts,
                     double *numbers)
{
    static const char *const activities[] = {"compile",  "load",  "copy in", "run",
                                             "copy out", "clear", "note",    "fault"};
    const lane_usage *lanes = &event->lanes;
    const char *row_texts[TEXT_COLUMNS] = {event->device, activities[event->activity], event->name};
    const double row_numbers[NUMBER_COLUMNS] = {
        event->start - origin,
        event->seconds,
        event->count,
        event->bytes,
        lanes->steps > 0 ? lanes->particles / event->count : NAN,
        lanes->steps > 0 ? lanes->live_steps / lanes->steps : NAN};
    for (size_t i = 0; i < TEXT_COLUMNS; i++)
        texts[i * rows] = row_texts[i];
    for (size_t i = 0; i < NUMBER_COLUMNS; i++)
        numbers[i * rows] = row_numbers[i];
}

static mote_status tabulate(mote_timeline *timeline, const event_list *list, mote_error *error)
{
    static const char *const headings[COLUMNS][2] = {
        {"device", ""}, {"activity", ""},       {"name", ""},
        {"start", "s"}, {"seconds", "s"},       {"count", ""},
        {"bytes", ""},  {"live_particles", ""}, {"live_share", ""}};
    arena *memory = &timeline->table_memory;
    size_t rows = list->count;
    const char **texts = NULL;
    double *numbers = NULL;
    arena_free(memory);
    ARENA_NEW(memory, texts, TEXT_COLUMNS * rows, error);
    ARENA_NEW(memory, numbers, NUMBER_COLUMNS * rows, error);
    timeline->attribute =
        (mote_attribute){"left_out", arena_format(memory, "%zu", timeline->left_out)};
    if (!timeline->attribute.text)
        return MOTE_FAIL(error, MOTE_NO_MEMORY, "out of memory");
    for (size_t row = 0; row < rows; row++)
        fill_row(&list->items[row], timeline->origin, rows, texts + row, numbers + row);
    for (size_t i = 0; i < COLUMNS; i++) {
        bool is_text = i < TEXT_COLUMNS;
        timeline->columns[i] = (mote_array){headings[i][0],
                                            headings[i][1],
                                            is_text ? MOTE_TEXT : MOTE_FLOAT64,
                                            MOTE_ON_ROWS,
                                            1,
                                            is_text ? (const void *)(texts + i * rows)
                                                    : numbers + (i - TEXT_COLUMNS) * rows};
    }
    timeline->table = (mote_dataset){.name = "timeline",
                                     .kind = MOTE_TABLE,
                                     .length_unit = "",
                                     .rows = rows,
                                     .array_count = COLUMNS,
                                     .arrays = timeline->columns,
                                     .attribute_count = 1,
                                     .attributes = &timeline->attribute};
    return MOTE_OK;
}

static mote_status give_table(mote_timeline *timeline, const event_list *list,
                              const mote_dataset **table, mote_error *error)
{
    fenv_t host_mode = float_mode_reset();
    pthread_mutex_lock(&timeline->lock);
    mote_status status = tabulate(timeline, list, error);
    pthread_mutex_unlock(&timeline->lock);
    float_mode_restore(&host_mode);
    *table = status == MOTE_OK ? &timeline->table : NULL;
    return status;
}

mote_status mote_timeline_events(mote_timeline *timeline, const mote_dataset **table,
                                 mote_error *error)
{
    return give_table(timeline, &timeline->events, table, error);
}

mote_status mote_timeline_totals(mote_timeline *timeline, const mote_dataset **table,
                                 mote_error *error)
{
    return give_table(timeline, &timeline->totals, table, error);
}

const char *mote_timeline_text(const mote_dataset *table, const char *column, size_t row)
{
    return ((const char *const *)mote_dataset_find(table, column)->values)[row];
}

double mote_timeline_number(const mote_dataset *table, const char *column, size_t row)
{
    return ((const double *)mote_dataset_find(table, column)->values)[row];
}
