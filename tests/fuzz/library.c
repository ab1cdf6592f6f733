/* The HDF5 files that a model names. The first byte picks one of originals/NAME.h5, the rest edits
 * it, and NAME.xml is a model that reads it. */
#include "tests/fuzz/support.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static glob_t originals;
    if (originals.gl_pathc == 0)
        require(glob("originals/*.h5", 0, NULL, &originals) == 0, "there are originals");
    if (size < 2)
        return 0;
    const char *original = originals.gl_pathv[data[0] % originals.gl_pathc];
    const char *name = basename(original);
    char model[256];
    (void)snprintf(model, sizeof model, "%.*s.xml", (int)strcspn(name, "."), name);
    edit_hdf5(original, name, data + 2, size - 2);
    try_model(model, data[1] % 4 == 0);
    edit_hdf5(original, name, NULL, 0);
    return 0;
}
