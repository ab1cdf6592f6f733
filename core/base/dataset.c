#include "mote/dataset.h"

#include <stdint.h>
#include <string.h>

size_t mote_dataset_count(const mote_dataset *dataset, mote_location location)
{
    if (location == MOTE_ON_ROWS)
        return dataset->rows;
    size_t count = 1;
    for (int axis = 0; axis < 3; axis++) {
        size_t points = (size_t)dataset->points[axis];
        count *= location == MOTE_ON_CELLS && points > 1 ? points - 1 : points;
    }
    return count;
}

const mote_array *mote_dataset_find(const mote_dataset *dataset, const char *name)
{
    for (int i = 0; i < dataset->array_count; i++)
        if (strcmp(dataset->arrays[i].name, name) == 0)
            return &dataset->arrays[i];
    return NULL;
}

size_t mote_value_size(mote_value_type type)
{
    static const size_t sizes[] = {[MOTE_UINT8] = sizeof(uint8_t),
                                   [MOTE_INT32] = sizeof(int32_t),
                                   [MOTE_FLOAT32] = sizeof(float),
                                   [MOTE_FLOAT64] = sizeof(double),
                                   [MOTE_TEXT] = sizeof(const char *)};
    return sizes[type];
}
