/* What the files behind cli.h need from each other. Commands do not use it. */
#ifndef MOTE_CLI_FRAME_H
#define MOTE_CLI_FRAME_H

#include "core/cli/cli.h"

enum { EXIT_USAGE = 2 };

/* Ends with NULL. */
extern const cli_command *const commands[];

/* What follows an option's name in help: " N", " a|b", " X (cm)". */
mote_error option_argument(const mote_setting *setting);

/* `common` is the table of the options that every command has. */
void print_command_help(const cli_command *command, const cli_settings *settings,
                        const mote_setting *common);

void clear_progress(void);

/* Joins the other ranks, if there are any, until the process exits. */
mote_status join_ranks(cli_call *call, mote_error *error);
void leave_ranks(void);

/* Ranks may have different command lines. Prints the first one's problem, and exits if this rank
 * had none. MOTE_CANCELLED stands for --help. */
void agree_on_usage(const cli_call *call, mote_status own, mote_error *problem);

/* False on all ranks but the first, which would only repeat it. */
bool is_heard(void);

/* Tells is_heard which rank this thread is. */
void speak_as(const mote_ranks *ranks);

/* If a signal was caught, dies of it, so that a shell loop around the command stops too. */
void die_if_interrupted(void);

#endif
