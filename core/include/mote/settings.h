/* Settings are plain structs. A table describes each field, and every front end reads that table.
 */
#ifndef MOTE_SETTINGS_H
#define MOTE_SETTINGS_H

#include "mote/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MOTE_TEXT_SIZE 4096
#define MOTE_LIST_SIZE 64

typedef struct mote_list {
    int count;
    double values[MOTE_LIST_SIZE];
} mote_list;

typedef enum mote_setting_type {
    MOTE_SETTING_FLAG,    /* bool */
    MOTE_SETTING_INTEGER, /* int64_t */
    MOTE_SETTING_REAL,    /* double */
    MOTE_SETTING_CHOICE,  /* int: an index into `choices` */
    MOTE_SETTING_TEXT,    /* char[MOTE_TEXT_SIZE] */
    MOTE_SETTING_PATH,    /* char[MOTE_TEXT_SIZE] */
    MOTE_SETTING_LIST     /* mote_list, written with commas */
} mote_setting_type;

/* A table ends with an entry that has no name. */
typedef struct mote_setting {
    const char *name; /* as on the command line, without the dashes: "cross-sections" */
    mote_setting_type type;
    size_t offset;              /* of the field in its struct */
    double minimum, maximum;    /* numbers and lists */
    const char *const *choices; /* ends with NULL */
    const char *unit;           /* may be NULL */
    const char *help;
} mote_setting;

/* NULL if the table has no such setting. */
MOTE_API const mote_setting *mote_setting_find(const mote_setting *table, const char *name);

/* Sets one field of `settings` from text, whatever the locale. Fails with MOTE_BAD_SETTING. */
MOTE_API mote_status mote_setting_parse(const mote_setting *setting, const char *text,
                                        void *settings, mote_error *error);

#endif
