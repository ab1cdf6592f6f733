#include "core/base/snapshot.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    mote_snapshot shown;
    atomic_int references;
    arena memory;
    mote_snapshot *whole;
    const mote_dataset *only;
} shared_snapshot;

static mote_status create(const mote_dataset *only, shared_snapshot **made, mote_error *error)
{
    shared_snapshot *shared = *made = calloc(1, sizeof *shared);
    if (!shared)
        return MOTE_FAIL(error, MOTE_NO_MEMORY, "out of memory");
    atomic_init(&shared->references, 1);
    shared->only = only;
    shared->shown = (mote_snapshot){1, &shared->only};
    return MOTE_OK;
}

mote_snapshot *snapshot_retain(mote_snapshot *snapshot)
{
    if (snapshot)
        atomic_fetch_add(&((shared_snapshot *)snapshot)->references, 1);
    return snapshot;
}

void mote_snapshot_release(mote_snapshot *snapshot)
{
    shared_snapshot *shared = (shared_snapshot *)snapshot;
    while (shared && atomic_fetch_sub(&shared->references, 1) == 1) {
        shared_snapshot *whole = (shared_snapshot *)shared->whole;
        arena_free(&shared->memory);
        free(shared);
        shared = whole;
    }
}

mote_status snapshot_adopt(const mote_dataset *dataset, arena *memory, mote_snapshot **snapshot,
                           mote_error *error)
{
    shared_snapshot *shared;
    mote_status status = create(dataset, &shared, error);
    if (status == MOTE_OK)
        shared->memory = *memory;
    else
        arena_free(memory);
    *memory = (arena){0};
    *snapshot = (mote_snapshot *)shared;
    return status;
}

mote_status snapshot_derive(mote_snapshot *whole, const mote_dataset *dataset, arena *memory,
                            mote_snapshot **snapshot, mote_error *error)
{
    MOTE_TRY(snapshot_adopt(dataset, memory, snapshot, error));
    ((shared_snapshot *)*snapshot)->whole = snapshot_retain(whole);
    return MOTE_OK;
}

/* ---- Copying ---- */

typedef struct {
    arena *memory;
    bool has_failed;
} copier;

static void *copy_values(copier *copy, const void *values, size_t count, size_t size)
{
    if (!values)
        return NULL;
    void *copied = arena_allocate(copy->memory, count, size);
    copy->has_failed |= !copied;
    return copied ? memcpy(copied, values, count * size) : NULL;
}

static void copy_text(copier *copy, const char **text)
{
    if (*text)
        *text = copy_values(copy, *text, strlen(*text) + 1, 1);
}

static void copy_array(copier *copy, const mote_dataset *dataset, mote_array *array)
{
    size_t count = mote_dataset_count(dataset, array->location) * (size_t)array->components;
    void *values = copy_values(copy, array->values, count, mote_value_size(array->type));
    for (size_t i = 0; values && array->type == MOTE_TEXT && i < count; i++)
        copy_text(copy, (const char **)values + i);
    array->values = values;
    copy_text(copy, &array->name);
    copy_text(copy, &array->unit);
}

static const mote_dataset *copy_dataset(copier *copy, const mote_dataset *from)
{
    mote_dataset *to = copy_values(copy, from, 1, sizeof *from);
    if (!to)
        return NULL;
    copy_text(copy, &to->name);
    copy_text(copy, &to->length_unit);
    for (int axis = 0; axis < 3 && from->kind == MOTE_RECTILINEAR_GRID; axis++)
        to->coordinates[axis] =
            copy_values(copy, from->coordinates[axis], (size_t)from->points[axis], sizeof(double));
    if (from->kind == MOTE_CURVED_GRID)
        to->positions = copy_values(copy, from->positions, mote_dataset_count(from, MOTE_ON_POINTS),
                                    3 * sizeof(double));
    mote_array *arrays = copy_values(copy, from->arrays, (size_t)from->array_count, sizeof *arrays);
    for (int i = 0; arrays && i < from->array_count; i++)
        copy_array(copy, from, &arrays[i]);
    mote_attribute *attributes =
        copy_values(copy, from->attributes, (size_t)from->attribute_count, sizeof *attributes);
    for (int i = 0; attributes && i < from->attribute_count; i++) {
        copy_text(copy, &attributes[i].name);
        copy_text(copy, &attributes[i].text);
    }
    to->arrays = arrays;
    to->attributes = attributes;
    return to;
}

mote_status snapshot_copy(const mote_dataset *const *datasets, int count, mote_snapshot **snapshot,
                          mote_error *error)
{
    shared_snapshot *shared;
    MOTE_TRY(create(NULL, &shared, error));
    copier copy = {.memory = &shared->memory};
    const mote_dataset **copies = copy_values(&copy, datasets, (size_t)count, sizeof(void *));
    for (int i = 0; copies && i < count; i++)
        copies[i] = copy_dataset(&copy, datasets[i]);
    shared->shown = (mote_snapshot){count, copies};
    if (copy.has_failed) {
        mote_snapshot_release(&shared->shown);
        return MOTE_FAIL(error, MOTE_NO_MEMORY, "out of memory");
    }
    *snapshot = &shared->shown;
    return MOTE_OK;
}
