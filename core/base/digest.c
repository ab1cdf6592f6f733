#include "core/base/digest.h"

#include <string.h>

void digest_bytes(uint64_t *digest, const void *data, size_t bytes)
{
    uint64_t state = *digest;
    for (size_t i = 0; i < bytes; i++)
        state = (state ^ ((const unsigned char *)data)[i]) * UINT64_C(0x100000001b3);
    *digest = state;
}

void digest_text(uint64_t *digest, const char *text)
{
    digest_bytes(digest, text, strlen(text) + 1);
}

void digest_dataset(uint64_t *digest, const mote_dataset *dataset)
{
    for (int i = 0; i < dataset->array_count; i++) {
        const mote_array *array = &dataset->arrays[i];
        size_t values = mote_dataset_count(dataset, array->location) * (size_t)array->components;
        digest_text(digest, array->name);
        if (array->type != MOTE_TEXT)
            digest_bytes(digest, array->values, values * mote_value_size(array->type));
        else
            for (size_t row = 0; row < values; row++)
                digest_text(digest, ((const char *const *)array->values)[row]);
    }
}
