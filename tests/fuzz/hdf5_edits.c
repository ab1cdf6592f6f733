#include "tests/fuzz/support.h"

#include <hdf5.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ITEMS = 1024, MAX_EDITS = 6, MAX_BYTES = 1 << 14, MAX_FILE_SIZE = 1 << 20 };

typedef enum { SET_ONE, SET_ALL, SHORTEN, LENGTHEN, BORROW, REMOVE, ACTION_COUNT } edit_action;

typedef struct {
    uint16_t item, position;
    uint8_t action, value;
} hdf5_edit;

static const double numbers[] = {
    0,    1,      -1,    2,     3,     4,   5,     6,       7,       18,       51,       100,
    999,  10000,  0.5,   -0.5,  1.001, 1e6, 2e7,   3e7,     1e-5,    1e-40,    1e-310,   1e29,
    1e39, -1e300, 1e300, 1e308, 4e9,   NAN, 65536, INT_MAX, INT_MIN, INFINITY, -INFINITY};

static const char *const words[] = {"legendre",
                                    "histogram",
                                    "tabular",
                                    "Polynomial",
                                    "Tabulated1D",
                                    "uncorrelated",
                                    "correlated",
                                    "kalbach-mann",
                                    "nbody",
                                    "level",
                                    "continuous",
                                    "maxwell",
                                    "watt",
                                    "neutron",
                                    "photon",
                                    "coherent_elastic",
                                    "mixed_elastic",
                                    "incoherent_elastic",
                                    "incoherent_elastic_discrete",
                                    "incoherent_inelastic",
                                    "incoherent_inelastic_discrete",
                                    "regular",
                                    "rectilinear",
                                    "cylindrical",
                                    "spherical",
                                    ""};

/* A group or a dataset, or one of its attributes. */
typedef struct {
    char object[160], attribute[48];
} hdf5_item;

typedef struct {
    size_t count;
    hdf5_item items[MAX_ITEMS];
    const char *object; /* whose attributes are being listed */
} item_list;

static void add_item(item_list *list, const char *attribute)
{
    require(list->count < MAX_ITEMS, "the file is small");
    hdf5_item *item = &list->items[list->count++];
    (void)snprintf(item->object, sizeof item->object, "%s", list->object);
    (void)snprintf(item->attribute, sizeof item->attribute, "%s", attribute);
}

static herr_t list_attribute(hid_t object, const char *name, const H5A_info_t *info, void *list)
{
    (void)object, (void)info;
    add_item(list, name);
    return 0;
}

static herr_t list_object(hid_t file, const char *name, const H5L_info_t *info, void *context)
{
    (void)info;
    item_list *list = context;
    list->object = name;
    add_item(list, "");
    return H5Aiterate_by_name(file, name, H5_INDEX_NAME, H5_ITER_INC, NULL, list_attribute, list,
                              H5P_DEFAULT);
}

typedef struct {
    hid_t type;
    size_t count, size;
    uint8_t bytes[MAX_BYTES];
} item_values;

/* False for a group, or an item that is gone. */
static bool load(hid_t file, const hdf5_item *item, item_values *values)
{
    bool is_attribute = *item->attribute;
    hid_t id = is_attribute
                   ? H5Aopen_by_name(file, item->object, item->attribute, H5P_DEFAULT, H5P_DEFAULT)
                   : H5Dopen2(file, item->object, H5P_DEFAULT);
    if (id < 0)
        return false;
    hid_t space = is_attribute ? H5Aget_space(id) : H5Dget_space(id);
    values->type = is_attribute ? H5Aget_type(id) : H5Dget_type(id);
    values->count = (size_t)H5Sget_simple_extent_npoints(space);
    values->size = H5Tget_size(values->type);
    require(values->count * values->size <= MAX_BYTES, "every item is small");
    memset(values->bytes, 0, sizeof values->bytes);
    if (is_attribute)
        H5Aread(id, values->type, values->bytes);
    else
        H5Dread(id, values->type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values->bytes);
    H5Sclose(space);
    H5Idec_ref(id);
    return true;
}

static void remove_item(hid_t file, const hdf5_item *item)
{
    if (*item->attribute)
        H5Adelete_by_name(file, item->object, item->attribute, H5P_DEFAULT);
    else
        H5Ldelete(file, item->object, H5P_DEFAULT);
}

static void store(hid_t file, const hdf5_item *item, const item_values *values)
{
    hid_t space = H5Screate_simple(1, &(hsize_t){values->count}, NULL);
    hid_t id = *item->attribute
                   ? H5Acreate_by_name(file, item->object, item->attribute, values->type, space,
                                       H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)
                   : H5Dcreate2(file, item->object, values->type, space, H5P_DEFAULT, H5P_DEFAULT,
                                H5P_DEFAULT);
    if (*item->attribute)
        H5Awrite(id, values->type, values->bytes);
    else
        H5Dwrite(id, values->type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values->bytes);
    H5Idec_ref(id);
    H5Sclose(space);
    H5Tclose(values->type);
}

/* A dataset keeps its attributes, which follow it in the list. */
static void replace(hid_t file, const item_list *list, const hdf5_item *item,
                    const item_values *values)
{
    static item_values kept;
    if (*item->attribute || H5Lmove(file, item->object, file, "earlier", H5P_DEFAULT, H5P_DEFAULT))
        remove_item(file, item);
    store(file, item, values);
    for (const hdf5_item *next = item + 1;
         !*item->attribute && next < list->items + list->count && *next->attribute; next++) {
        hdf5_item earlier = *next;
        (void)snprintf(earlier.object, sizeof earlier.object, "earlier");
        if (load(file, &earlier, &kept))
            store(file, next, &kept);
    }
    H5Ldelete(file, "earlier", H5P_DEFAULT);
}

static void set_value(item_values *values, size_t index, uint8_t choice)
{
    double number[2] = {numbers[choice % COUNT_OF(numbers)]};
    H5T_class_t kind = H5Tget_class(values->type);
    if (kind == H5T_STRING) {
        const char *word = words[choice % COUNT_OF(words)];
        values->count = 1;
        values->size = strlen(word) + 1;
        H5Tset_size(values->type, values->size);
        memcpy(values->bytes, word, values->size);
    } else if (kind == H5T_INTEGER || kind == H5T_FLOAT) {
        H5Tconvert(H5T_NATIVE_DOUBLE, values->type, 1, number, NULL, H5P_DEFAULT);
        memcpy(values->bytes + index % values->count * values->size, number, values->size);
    } else {
        memcpy(values->bytes + index * sizeof *number % (values->count * values->size), number,
               sizeof *number);
    }
}

static void apply(hid_t file, const item_list *list, hdf5_edit edit)
{
    static item_values values;
    const hdf5_item *item = &list->items[edit.item % list->count];
    edit_action action = (edit_action)(edit.action % ACTION_COUNT);
    if (action == REMOVE ||
        !load(file, action == BORROW ? &list->items[edit.position % list->count] : item, &values)) {
        remove_item(file, item);
        return;
    }
    if (action == SET_ONE && values.count > 0)
        set_value(&values, edit.position, edit.value);
    for (size_t i = 0; action == SET_ALL && i < values.count; i++)
        set_value(&values, i, edit.value);
    if (action == SHORTEN)
        values.count = edit.position % (values.count + 1);
    if (action == LENGTHEN && (values.count + edit.value) * values.size < MAX_BYTES / 2)
        values.count += edit.value;
    replace(file, list, item, &values);
}

static void copy_file(const char *original, const char *copy)
{
    static uint8_t bytes[MAX_FILE_SIZE];
    FILE *file = fopen(original, "rb");
    require(file, "seeds.py has filled the working folder");
    size_t size = fread(bytes, 1, sizeof bytes, file);
    require(fclose(file) == 0 && size < sizeof bytes, "the file is small");
    write_file(copy, bytes, size);
}

void edit_hdf5(const char *original, const char *copy, const uint8_t *data, size_t size)
{
    static item_list list;
    copy_file(original, copy);
    if (size < sizeof(hdf5_edit))
        return;
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    hid_t file = H5Fopen(copy, H5F_ACC_RDWR, H5P_DEFAULT);
    require(file >= 0, "the reader closed the file");
    list.count = 0;
    list_object(file, ".", NULL, &list);
    H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, list_object, &list);
    for (size_t i = 0; i < MAX_EDITS && (i + 1) * sizeof(hdf5_edit) <= size; i++) {
        hdf5_edit edit;
        memcpy(&edit, data + i * sizeof edit, sizeof edit);
        apply(file, &list, edit);
    }
    H5Fclose(file);
    require(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL) == 0, "no HDF5 object is left open");
}
