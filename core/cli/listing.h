/* Every command with its options, for those that describe them: the manual page and completion. */
#ifndef MOTE_CLI_LISTING_H
#define MOTE_CLI_LISTING_H

#include "core/cli/frame.h"

#include <setjmp.h>

enum { MAX_OPTIONS = 160 };

typedef struct cli_listing {
    mote_setting options[MAX_OPTIONS + 1]; /* a table, from --output to the common options */
    int count;
    jmp_buf after_run;
} cli_listing;

/* A command names its tables only when it runs, so this runs it as far as cli_parse. */
void list_options(const cli_command *command, cli_listing *listing);

/* Where cli_parse goes during list_options. */
_Noreturn void finish_listing(cli_listing *listing, const cli_settings *settings,
                              const mote_setting *common);

#endif
