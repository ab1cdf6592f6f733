/* How Mote reports failure. The library never prints, exits or aborts: a function returns a status
 * and, unless that is MOTE_OK, leaves one line for the user in the mote_error it was given. */
#ifndef MOTE_STATUS_H
#define MOTE_STATUS_H

#ifdef __cplusplus
#define MOTE_API extern "C" __attribute__((visibility("default")))
#else
#define MOTE_API extern __attribute__((visibility("default")))
#endif

typedef enum mote_status {
    MOTE_OK = 0,
    MOTE_BAD_SETTING,  /* a setting is unknown or out of range */
    MOTE_BAD_INPUT,    /* a file or array is missing, malformed or inconsistent */
    MOTE_UNSUPPORTED,  /* valid input that asks for something Mote does not do */
    MOTE_NO_MEMORY,    /* the host or the device is out of memory */
    MOTE_WRITE_FAILED, /* an output could not be written */
    MOTE_DEVICE_FAILED,
    MOTE_RUN_FAILED, /* the calculation cannot give an answer */
    MOTE_CANCELLED
} mote_status;

typedef struct mote_error {
    char message[1024];
} mote_error;

#endif
