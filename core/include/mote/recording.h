/* PIV on recordings: image files in, results out. docs/piv.md says how frames are found and paired,
 * and what a run writes. */
#ifndef MOTE_RECORDING_H
#define MOTE_RECORDING_H

#include "mote/piv.h"

typedef enum mote_pairing {
    MOTE_PAIRING_AUTO,     /* by names and pages, and then by which frames match */
    MOTE_PAIRING_PAIRS,    /* 1-2, 3-4, ... */
    MOTE_PAIRING_SEQUENCE, /* 1-2, 2-3, ... */
    MOTE_PAIRING_STACKED   /* each image has the first frame above the second */
} mote_pairing;

typedef enum mote_background {
    MOTE_BACKGROUND_NONE,
    MOTE_BACKGROUND_MINIMUM,
    MOTE_BACKGROUND_MEAN
} mote_background;

/* Start from mote_recording_default_settings. An empty path means none. */
typedef struct mote_recording_settings {
    int pairing;     /* mote_pairing */
    int64_t stride;  /* a sequence pairs each frame with the one this many later */
    double interval; /* seconds from one pair to the next; 0 for dt / stride in a sequence */
    char mask[MOTE_TEXT_SIZE];        /* excludes its white pixels */
    char keep_mask[MOTE_TEXT_SIZE];   /* excludes its pixels that are zero */
    char frame_masks[MOTE_TEXT_SIZE]; /* a folder, pattern or stack: a mask for each frame */
    int background;                   /* mote_background, over the whole recording */
    char background_image[MOTE_TEXT_SIZE];
    bool ensemble; /* one result from the summed correlations of all pairs */

    mote_piv_settings piv;
    mote_device_settings device;
} mote_recording_settings;

MOTE_API void mote_recording_default_settings(mote_recording_settings *settings);

/* Describes the fields before `piv`; that and `device` have tables of their own. */
MOTE_API const mote_setting *mote_recording_setting_table(void);

/* Finds a setting in any of the three tables, and the struct to give mote_setting_parse with it.
 * NULL if there is none of that name. */
MOTE_API const mote_setting *mote_recording_find_setting(mote_recording_settings *settings,
                                                         const char *name, void **owner);

/* Hears about work under way, on the thread that asked for it. Functions take NULL for an observer,
 * and either callback may be NULL. */
typedef struct mote_recording_observer {
    /* `done` of `total` in this stage. Returning false stops the work with MOTE_CANCELLED. */
    bool (*progress)(void *context, const char *stage, size_t done, size_t total);
    /* One line about something that was left out or could not be read. */
    void (*warn)(void *context, const char *message);
    void *context;
} mote_recording_observer;

/* Reads Mote's or DPIVSoft's YAML over `settings`, which a failure leaves as they were. */
MOTE_API mote_status mote_recording_read_settings(const char *path,
                                                  mote_recording_settings *settings,
                                                  mote_error *error);

/* Serves one thread at a time. Its texts and results belong to it. */
typedef struct mote_recording mote_recording;

/* Finds the frames in `paths` (files, folders and patterns) and pairs them. It decodes a few
 * if the pairing is auto and their names do not settle it. */
MOTE_API mote_status mote_recording_open(const char *const *paths, size_t path_count,
                                         const mote_recording_settings *settings,
                                         const mote_recording_observer *observer,
                                         mote_recording **opened, mote_error *error);

/* Takes NULL. */
MOTE_API void mote_recording_close(mote_recording *recording);

typedef struct mote_pair {
    const char *first, *second; /* paths of the frames */
    size_t step;                /* rises from 0, and skips the pairs that missing frames took */
    double time;                /* seconds if the settings give them, or else `step` */
} mote_pair;

/* At least 1. */
MOTE_API size_t mote_recording_pair_count(const mote_recording *recording);
/* The same, but 1 for an ensemble. */
MOTE_API size_t mote_recording_result_count(const mote_recording *recording);
/* All zeros if there is no such pair. */
MOTE_API mote_pair mote_recording_pair(const mote_recording *recording, size_t index);

/* Seconds from one step to the next, or 0 if the settings do not tell. */
MOTE_API double mote_recording_interval(const mote_recording *recording);

/* One sentence that says how the frames were paired. */
MOTE_API const char *mote_recording_pairing(const mote_recording *recording);

/* The result of one pair, valid until the next call; with `ensemble`, that of all the pairs
 * whatever the index. The first call sets up, and reads every frame if the background needs it. */
MOTE_API mote_status mote_recording_compute(mote_recording *recording, size_t index,
                                            const mote_recording_observer *observer,
                                            const mote_dataset **result, mote_error *error);

/* Hears of each result that a run computes, on the run's thread and on the rank that has it. */
typedef void mote_result_listener(void *context, mote_pair pair, const mote_dataset *result);
MOTE_API void mote_recording_listen(mote_recording *recording, mote_result_listener *listener,
                                    void *context);

#define MOTE_MAX_ADVICE 8

/* How a run went. Counts include what an interrupted run had done. */
typedef struct mote_recording_summary {
    size_t pairs;        /* that were correlated */
    size_t failed_pairs; /* left out, for a frame that could not be used */
    size_t resumed_pairs;
    size_t measured, replaced, masked;              /* vectors, in all results */
    double mean_displacement, largest_displacement; /* px, as in mote_piv_diagnostics */
    const char *device;                             /* NULL if set-up failed */
    const char *velocity_unit;                      /* NULL until a pair has been correlated */
    double setup_seconds, compute_seconds;          /* compute leaves out reading and writing */
    int advice_count;
    const char *advice[MOTE_MAX_ADVICE]; /* each says what is off, and what to change */
} mote_recording_summary;

/* The summary of the latest mote_recording_compute or mote_recording_run. */
MOTE_API const mote_recording_summary *mote_recording_summarise(const mote_recording *recording);

/* Computes every pair and writes each of `outputs` (.pvd, .vti or .csv), reading and writing on
 * other threads meanwhile. Several results make a series (see mote/output.h) and a file of
 * statistics, NAME_statistics.vti or .csv. A run that stops early keeps what it finished, and the
 * next one with the same frames, settings and outputs goes on from there.
 * A pair with a bad frame is named to the observer and left out; the run then does all the rest,
 * and ends with MOTE_BAD_INPUT. */
MOTE_API mote_status mote_recording_run(mote_recording *recording, const char *const *outputs,
                                        size_t output_count,
                                        const mote_recording_observer *observer, mote_error *error);

#endif
