/* What the fuzz targets share. Each runs in a folder that seeds.py has filled for it. */
#ifndef MOTE_TESTS_FUZZ_SUPPORT_H
#define MOTE_TESTS_FUZZ_SUPPORT_H

#include "mote/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Aborts, which the fuzzer reports as a finding. */
void require(bool is_so, const char *claim);

/* True for MOTE_OK. A refusal must explain itself in one line. `error` must have been empty. */
bool is_accepted(mote_status status, const mote_error *error);

void write_file(const char *path, const void *bytes, size_t size);

/* Reads a model, and on request also builds the engine's tables from it if they are small. */
void try_model(const char *path, bool sets_up_engine);

/* Copies an HDF5 file, and takes `data` as a list of changes to its groups, datasets and
 * attributes. Changing its bytes would test libhdf5 instead of Mote. */
void edit_hdf5(const char *original, const char *copy, const uint8_t *data, size_t size);

#endif
