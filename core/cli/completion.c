/* Completion scripts for shells, made from the commands' own tables. */
#include "core/cli/listing.h"

#include <stdio.h>
#include <string.h>

static void print_choices(const mote_setting *setting)
{
    for (int i = 0; setting->choices[i]; i++)
        printf("%s%s", i ? " " : "", setting->choices[i]);
}

/* Sets `words` to what may follow, or leaves it unset for a file's name. */
static void print_bash_case(const cli_command *command)
{
    cli_listing listing;
    list_options(command, &listing);
    printf("    '%s -o '*) ;;\n", command->name);
    for (const mote_setting *option = listing.options; option->name; option++) {
        if (option->type == MOTE_SETTING_FLAG)
            continue;
        printf("    '%s --%s '*) %s", command->name, option->name,
               option->type == MOTE_SETTING_PATH ? "" : "words='");
        if (option->type == MOTE_SETTING_CHOICE)
            print_choices(option);
        printf("%s;;\n", option->type == MOTE_SETTING_PATH ? "" : "' ");
    }
    printf("    '%s '*' -'*) words='--help", command->name);
    for (const mote_setting *option = listing.options; option->name; option++)
        printf(" --%s", option->name);
    printf("' ;;\n");
    if (command->operand_setting) {
        printf("    '%s '*) words='", command->name);
        print_choices(command->operand_setting());
        printf("' ;;\n");
    }
}

static void print_bash(void)
{
    printf("_mote() {\n"
           "    local command=${COMP_WORDS[1]} word=$2 previous=$3 words\n"
           "    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
           "    ((COMP_CWORD > 1)) || command=help\n"
           "    case \"$command $previous $word\" in\n"
           "    'help '*) words='--help --version");
    for (const cli_command *const *command = commands; *command; command++)
        printf(" %s", (*command)->name);
    printf("' ;;\n");
    for (const cli_command *const *command = commands; *command; command++)
        print_bash_case(*command);
    printf("    esac\n"
           "    COMPREPLY=()\n"
           "    if [[ ${words+set} ]]; then\n"
           "        compopt +o default 2>/dev/null\n"
           "        mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
           "    fi\n"
           "}\n"
           "complete -o default -F _mote mote\n");
}

/* The first clause of a help text, inside single quotes and _arguments' brackets. */
static void print_zsh_text(const char *text)
{
    for (; *text && !strchr(";\n", *text); text++)
        if (*text == '\'')
            printf("'\\''");
        else
            printf("%s%c", strchr("[]:\\", *text) ? "\\" : "", *text);
}

static void print_zsh_action(const mote_setting *setting)
{
    printf(":%s:", setting->name);
    if (setting->type == MOTE_SETTING_CHOICE) {
        putchar('(');
        print_choices(setting);
        putchar(')');
    } else {
        printf("%s", setting->type == MOTE_SETTING_PATH ? "_files" : " ");
    }
}

static void print_zsh_case(const cli_command *command)
{
    cli_listing listing;
    list_options(command, &listing);
    printf("%s) _arguments '--help[Show help]'%s", command->name,
           command->output_help ? " '*-o[Same as --output]:output:_files'" : "");
    for (const mote_setting *option = listing.options; option->name; option++) {
        bool is_flag = option->type == MOTE_SETTING_FLAG;
        printf(" \\\n    '*--%s%s[", option->name, is_flag ? "" : "=");
        print_zsh_text(option->help);
        putchar(']');
        if (!is_flag)
            print_zsh_action(option);
        putchar('\'');
    }
    if (command->operand_setting) {
        printf(" '");
        print_zsh_action(command->operand_setting());
        putchar('\'');
    } else if (command->operands) {
        printf(" '*:file:_files'");
    }
    printf(" ;;\n");
}

static void print_zsh(void)
{
    printf("#compdef mote\nif ((CURRENT == 2)); then\n    local -a names=(");
    for (const cli_command *const *command = commands; *command; command++) {
        printf("\n        '%s:", (*command)->name);
        print_zsh_text((*command)->summary);
        putchar('\'');
    }
    printf(")\n    _describe command names\n    return\nfi\n"
           "shift words\n((CURRENT--))\ncase $words[1] in\n");
    for (const cli_command *const *command = commands; *command; command++)
        print_zsh_case(*command);
    printf("esac\n");
}

static const mote_setting *shell_setting(void)
{
    static const char *const shells[] = {"bash", "zsh", NULL};
    static const mote_setting shell = {
        .name = "shell", .type = MOTE_SETTING_CHOICE, .choices = shells};
    return &shell;
}

static mote_status run(cli_call *call, mote_error *error)
{
    static void (*const printers[])(void) = {print_bash, print_zsh};
    cli_parse(call, (const cli_settings[]){{NULL, NULL}});
    int shell = 0;
    mote_status status = mote_setting_parse(shell_setting(), call->operands[0], &shell, error);
    if (status == MOTE_OK)
        printers[shell]();
    return status;
}

const cli_command completion_command = {
    .name = "completion",
    .operands = "SHELL",
    .operand_setting = shell_setting,
    .summary = "Print a completion script for bash or zsh",
    .description =
        "Prints the script with which SHELL, bash or zsh, completes commands and options. "
        "An installed Mote needs no step; otherwise, in bash: "
        "source <(mote completion bash)",
    .run = run};
