/* Publishes datasets to ParaView Catalyst scripts while a program runs; docs/catalyst.md shows how.
 * Link libmote_catalyst. Make every call from one thread. */
#ifndef MOTE_CATALYST_H
#define MOTE_CATALYST_H

#include "mote/dataset.h"

typedef struct mote_catalyst mote_catalyst;

/* A script finds the dataset with TrivialProducer(registrationName=name). */
typedef struct mote_channel {
    const char *name;
    const mote_dataset *dataset;
} mote_channel;

/* Starts ParaView with Python scripts, such as those from File > Save Catalyst State. ParaView can
 * start only once in a process. */
MOTE_API mote_status mote_catalyst_start(const char *const *scripts, int script_count,
                                         mote_catalyst **catalyst, mote_error *error);

/* Runs the scripts that want this step. They read the arrays in place, and the datasets are the
 * caller's again on return. A script that fails prints its traceback and is dropped: the call
 * returns MOTE_RUN_FAILED, and the caller and the other scripts may go on. */
MOTE_API mote_status mote_catalyst_publish(mote_catalyst *catalyst, int step, double time,
                                           const mote_channel *channels, int channel_count,
                                           mote_error *error);

/* Lets the scripts finish, and shuts ParaView down. Takes NULL. */
MOTE_API void mote_catalyst_finish(mote_catalyst *catalyst);

#endif
