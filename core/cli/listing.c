#include "core/cli/listing.h"

static void add_options(cli_listing *listing, const mote_setting *table)
{
    for (; table->name && listing->count < MAX_OPTIONS; table++)
        listing->options[listing->count++] = *table;
}

void finish_listing(cli_listing *listing, const cli_settings *settings, const mote_setting *common)
{
    for (; settings->table; settings++)
        add_options(listing, settings->table);
    add_options(listing, common);
    longjmp(listing->after_run, 1);
}

void list_options(const cli_command *command, cli_listing *listing)
{
    *listing = (cli_listing){.count = 0};
    if (command->output_help)
        listing->options[listing->count++] = (mote_setting){
            .name = "output", .type = MOTE_SETTING_PATH, .help = command->output_help};
    cli_call call = {.command = command, .listing = listing};
    mote_error unused;
    if (setjmp(listing->after_run) == 0)
        command->run(&call, &unused);
}
