/* The manual page, made from the commands' own tables. */
#include "core/cli/listing.h"
#include "mote/version.h"

#include <stdio.h>

static void print_escaped(const char *text)
{
    printf("\\&");
    for (; *text; text++)
        if (*text == '\n')
            printf("\n.br\n\\&");
        else if (*text == '\\' || *text == '-' || *text == '`')
            printf("\\%c", *text == '\\' ? 'e' : *text);
        else
            putchar(*text);
}

static void print_line(const char *text)
{
    print_escaped(text);
    putchar('\n');
}

static void print_option(const mote_setting *option)
{
    printf(".TP\n\\fB\\-\\-");
    print_escaped(option->name);
    printf("\\fI");
    print_escaped(option_argument(option).message);
    printf("\\fR\n");
    print_line(option->help);
}

static void print_command(const cli_command *command)
{
    cli_listing listing;
    list_options(command, &listing);
    printf(".SS mote %s%s%s\n", command->name, command->operands ? " " : "",
           command->operands ? command->operands : "");
    print_line(command->description ? command->description : command->summary);
    for (const mote_setting *option = listing.options; option->name; option++)
        print_option(option);
}

static mote_status run(cli_call *call, mote_error *error)
{
    (void)error;
    cli_parse(call, (const cli_settings[]){{NULL, NULL}});
    printf(".TH MOTE 1 \"\" \"Mote %s\" \"User Commands\"\n.nh\n.ad l\n"
           ".SH NAME\nmote \\- Monte Carlo neutron transport and particle image velocimetry\n"
           ".SH SYNOPSIS\n.B mote\n.I COMMAND\n.RI [ OPTION ]...\n.SH DESCRIPTION\n",
           mote_version());
    for (const cli_command *const *command = commands; *command; command++) {
        printf(".TP 12\n.B %s\n", (*command)->name);
        print_line((*command)->summary);
    }
    printf(".PP\n");
    print_line("Results go to standard output; progress, reports and errors go to standard error. "
               "A LIST is numbers separated by commas. --no-NAME turns a switch off. -o, -q and -h "
               "are short for --output, --quiet and --help.");
    printf(".SH COMMANDS\n");
    for (const cli_command *const *command = commands; *command; command++)
        print_command(*command);
    printf(
        ".SH EXIT STATUS\n0 for success, 1 for a failed run or bad input, and 2 for bad usage.\n"
        ".SH SEE ALSO\n.BR paraview (1),\nand the manual in share/doc/mote, beside share/man.\n");
    return MOTE_OK;
}

const cli_command manual_command = {
    .name = "manual",
    .summary = "Print the manual page, for man",
    .description = "Prints the manual page's source. To read it: mote manual | man -l -",
    .run = run};
