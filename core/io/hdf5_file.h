/* HDF5 files by the paths of their objects. HDF5 prints nothing while one is open. */
#ifndef MOTE_IO_HDF5_FILE_H
#define MOTE_IO_HDF5_FILE_H

#include "core/base/arena.h"
#include "core/io/write_staged.h"

#include <hdf5.h>
#include <stdbool.h>
#include <stdint.h>

/* Names are relative to the current group. "@name" is an attribute of that group, and
 * "object@name" is one of an object in it. */
typedef struct {
    const char *path;
    hid_t file, group;
    char group_name[512];
    bool has_failed; /* a write went wrong; hdf5_save reports it */
    H5E_auto2_t host_handler;
    void *host_handler_data;
} hdf5_file;

/* ---- Reading ---- */

/* After a failure there is nothing to close. */
mote_status hdf5_open(hdf5_file *file, const char *path, mote_error *error);
void hdf5_close(hdf5_file *file);

/* Makes a group current, by its path from the root. False if there is none. */
bool hdf5_enter(hdf5_file *file, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Whether the current group has such a member or attribute. */
bool hdf5_has(const hdf5_file *file, const char *name);

/* Says that the object `cause`, and returns MOTE_BAD_INPUT. */
mote_status hdf5_blame(const hdf5_file *file, const char *name, const char *cause,
                       mote_error *error);

/* How many values the object holds, or -1 if it is missing. */
int64_t hdf5_count(const hdf5_file *file, const char *name);

/* Fails unless the object holds exactly `count` values that convert to `type`. */
mote_status hdf5_read(const hdf5_file *file, const char *name, hid_t type, size_t count,
                      void *values, mote_error *error);

/* As hdf5_read, and every value must be finite. */
mote_status hdf5_read_doubles(const hdf5_file *file, const char *name, size_t count, double *values,
                              mote_error *error);

/* As hdf5_read_doubles, for any number of values. */
mote_status hdf5_read_list(const hdf5_file *file, const char *name, arena *memory, int *count,
                           double **values, mote_error *error);

/* One or more texts of a fixed size. */
mote_status hdf5_read_texts(const hdf5_file *file, const char *name, arena *memory, int *count,
                            char ***texts, mote_error *error);

/* Cut to fit `size`; empty if the object is missing or is not one text. */
void hdf5_read_text(const hdf5_file *file, const char *name, char *text, size_t size);

/* How many objects the current group holds, and the name of each. */
int hdf5_member_count(const hdf5_file *file);
void hdf5_member_name(const hdf5_file *file, int index, char *name, size_t size);

/* ---- Writing ---- */

/* The file grows in memory, because HDF5 does not recover from a full disk. Every hdf5_create is
 * matched by an hdf5_save, which frees it and reports any failure since. */
void hdf5_create(hdf5_file *file, const char *path);
mote_status hdf5_save(hdf5_file *file, mote_error *error);

/* For a file too large to be built in memory first, of about `bytes`. End it with hdf5_finish. */
mote_status hdf5_create_staged(hdf5_file *file, staged_file *staged, const char *path, size_t bytes,
                               mote_error *error);
mote_status hdf5_finish(hdf5_file *file, staged_file *staged, mote_error *error);

/* Some of the values of a list of `total`. The part that starts at 0 creates the list. */
typedef struct {
    size_t first, count, total;
} hdf5_part;

void hdf5_put_part(hdf5_file *file, const char *name, hid_t type, hdf5_part part,
                   const void *values);
mote_status hdf5_read_part(const hdf5_file *file, const char *name, hid_t type, hdf5_part part,
                           void *values, mote_error *error);

/* Makes a group, and its parents, and makes it current. */
void hdf5_add_group(hdf5_file *file, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A rank of 0 is one value. */
void hdf5_put(hdf5_file *file, const char *name, hid_t type, int rank, const hsize_t *shape,
              const void *values);
void hdf5_put_int(hdf5_file *file, const char *name, int value);
void hdf5_put_int64(hdf5_file *file, const char *name, int64_t value);
void hdf5_put_double(hdf5_file *file, const char *name, double value);
void hdf5_put_text(hdf5_file *file, const char *name, const char *text);
void hdf5_put_ints(hdf5_file *file, const char *name, size_t count, const int *values);
void hdf5_put_doubles(hdf5_file *file, const char *name, size_t count, const double *values);
void hdf5_put_texts(hdf5_file *file, const char *name, size_t count, const char *const *texts);

/* Scratch memory for values about to be put. NULL, with the failure noted, if there is none. */
void *hdf5_scratch(hdf5_file *file, size_t count, size_t size);

#endif
