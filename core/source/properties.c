/* A source's properties, which it holds as text. */
#include "core/source/source_state.h"

#include <stdlib.h>
#include <string.h>

static const char *text_in(const json_t *texts, const char *name)
{
    const char *text = json_string_value(json_object_get(texts, name));
    return text ? text : "";
}

bool mote_source_set(mote_source *source, const char *name, const char *text)
{
    if (strcmp(source_text(source, name), text ? text : "") == 0)
        return false;
    /* Unchecked, because a path need not be UTF-8. */
    if (text && *text)
        json_object_set_new_nocheck(source->properties, name, json_string_nocheck(text));
    else
        json_object_del(source->properties, name);
    return true;
}

const char *source_text(const mote_source *source, const char *name)
{
    return text_in(source->properties, name);
}

mote_status source_texts(const mote_source *source, const char *name, arena *memory,
                         const char ***texts, size_t *count, mote_error *error)
{
    char *rest = arena_format(memory, "%s", source_text(source, name));
    if (!rest)
        return MOTE_FAIL(error, MOTE_NO_MEMORY, "out of memory");
    *count = *rest != '\0';
    for (const char *letter = rest; *letter; letter++)
        *count += *letter == MOTE_TEXT_SEPARATOR;
    ARENA_NEW(memory, *texts, *count, error);
    for (size_t i = 0; i < *count; i++)
        (*texts)[i] = strsep(&rest, (char[]){MOTE_TEXT_SEPARATOR, '\0'});
    return MOTE_OK;
}

static bool says_the_default(const mote_setting *setting, const char *text, const void *defaults)
{
    union {
        bool flag;
        int64_t integer;
        double real;
        int choice;
        char text[MOTE_TEXT_SIZE];
        mote_list list;
    } given;
    mote_setting unbounded = *setting;
    unbounded.offset = 0;
    unbounded.minimum = -1e300;
    unbounded.maximum = 1e300;
    if (mote_setting_parse(&unbounded, text, &given, NULL) != MOTE_OK)
        return false;
    const void *field = (const char *)defaults + setting->offset;
    const mote_list *list = field;
    switch (setting->type) {
    case MOTE_SETTING_FLAG:
        return given.flag == *(const bool *)field;
    case MOTE_SETTING_INTEGER:
        return given.integer == *(const int64_t *)field;
    case MOTE_SETTING_REAL:
        return given.real == *(const double *)field;
    case MOTE_SETTING_CHOICE:
        return given.choice == *(const int *)field;
    case MOTE_SETTING_LIST:
        return given.list.count == list->count &&
               memcmp(given.list.values, list->values, sizeof(double) * (size_t)list->count) == 0;
    case MOTE_SETTING_TEXT:
    case MOTE_SETTING_PATH:
        break;
    }
    return strcmp(text, field) == 0;
}

mote_status source_apply(const mote_source *source, const mote_setting *table, const void *defaults,
                         void *settings, mote_error *error)
{
    for (; table->name; table++) {
        const char *text = source_text(source, table->name);
        if (*text && !says_the_default(table, text, defaults))
            MOTE_TRY(mote_setting_parse(table, text, settings, error));
    }
    return MOTE_OK;
}

bool source_changed(const mote_source *source, const char *name)
{
    return !source->accepted ||
           strcmp(text_in(source->accepted, name), source_text(source, name)) != 0;
}

bool source_table_changed(const mote_source *source, const mote_setting *table)
{
    for (; table->name; table++)
        if (source_changed(source, table->name))
            return true;
    return false;
}
