/* A command's help, made from its tables of settings. */
#include "core/cli/frame.h"

#include <stdio.h>
#include <string.h>

enum { HELP_COLUMN = 28, LINE_WIDTH = 80 };

/* Continues a line that has reached `indent`. */
static void print_wrapped(const char *text, int indent)
{
    int column = indent;
    while (*text) {
        int length = (int)strcspn(text, " \n");
        if (column > indent && column + 1 + length > LINE_WIDTH)
            column = printf("\n%*s", indent, "") - 1;
        column += printf("%s%.*s", column > indent ? " " : "", length, text);
        text += length;
        if (*text == '\n')
            column = printf("\n%*s", indent, "") - 1;
        text += *text != '\0';
    }
    putchar('\n');
}

/* Continues a line that has reached `column`. */
static void print_explanation(int column, const char *text)
{
    if (column > HELP_COLUMN - 2)
        column = printf("\n") - 1;
    printf("%*s", HELP_COLUMN - column, "");
    print_wrapped(text, HELP_COLUMN);
}

static void append(mote_error *text, const char *before, const char *word, const char *after)
{
    size_t used = strlen(text->message);
    (void)snprintf(text->message + used, sizeof text->message - used, "%s%s%s", before, word,
                   after);
}

mote_error option_argument(const mote_setting *setting)
{
    static const char *const placeholders[] = {
        [MOTE_SETTING_FLAG] = "",     [MOTE_SETTING_INTEGER] = " N", [MOTE_SETTING_REAL] = " X",
        [MOTE_SETTING_CHOICE] = " ",  [MOTE_SETTING_TEXT] = " TEXT", [MOTE_SETTING_PATH] = " FILE",
        [MOTE_SETTING_LIST] = " LIST"};
    mote_error text = {""};
    append(&text, "", placeholders[setting->type], "");
    for (int i = 0; setting->type == MOTE_SETTING_CHOICE && setting->choices[i]; i++)
        append(&text, i ? "|" : "", setting->choices[i], "");
    if (setting->unit && setting->unit[0])
        append(&text, " (", setting->unit, ")");
    return text;
}

static void print_options(const mote_setting *table)
{
    for (; table->name; table++)
        print_explanation(printf("  --%s%s", table->name, option_argument(table).message),
                          table->help);
}

void print_command_help(const cli_command *command, const cli_settings *settings,
                        const mote_setting *common)
{
    printf("Usage: mote %s%s%s [OPTION]...\n\n", command->name, command->operands ? " " : "",
           command->operands ? command->operands : "");
    print_wrapped(command->description ? command->description : command->summary, 0);
    printf("\nOptions:\n");
    if (command->output_help)
        print_explanation(printf("  -o, --output FILE"), command->output_help);
    for (; settings->table; settings++)
        print_options(settings->table);
    print_options(common);
    print_explanation(printf("  -h, --help"), "Show this help");
    printf("\nA LIST is numbers separated by commas. --no-NAME turns a switch off.\n");
}
