// pargrade(1), from the same text as the help.
#include "cli/arguments.h"

#include "cli/catalogue.h"

#include <stdio.h>

// So that flags and quotes can be pasted, and no line is taken for a request.
static void write_text(const char *text) {
    for (const char *at = text; *at; at++) {
        if ((at == text || at[-1] == '\n') && (*at == '.' || *at == '\''))
            fputs("\\&", stdout);
        fputs(*at == '\\'   ? "\\e"
              : *at == '-'  ? "\\-"
              : *at == '\'' ? "\\(aq"
              : *at == '`'  ? "\\(ga"
              : *at == '~'  ? "\\(ti"
                            : (char[]){*at, '\0'},
              stdout);
    }
}

static void write_paragraph(const char *request, const char *text) {
    printf("%s\n", request);
    write_text(text);
    putchar('\n');
}

static void write_options(const Option *const *options) {
    for (; *options; options++) {
        const Option *option = *options;
        SCOPED(string_dispose)
        char *names = xformat("%s%s%s", option->alias ? option->alias : "",
                              option->alias ? ", " : "", option->name);
        fputs(".TP\n\\fB", stdout);
        write_text(names);
        printf("\\fR \\fI%s\\fR", option->value ? option->value : "");
        write_paragraph("", option->help);
    }
}

static void write_command(const Command *command) {
    fputs(".SS pargrade ", stdout);
    write_text(command->name);
    printf(" %s\n", command->operands);
    write_paragraph(".PP", command->description);
    write_options(command->options);
    write_paragraph(".PP\n.RS 4\n.EX", command->examples);
    puts(".EE\n.RE");
}

static bool run(Ending *ending, Call *call, Error *error) {
    (void)error;
    puts(".TH PARGRADE 1 \"\" \"pargrade " PARGRADE_VERSION "\"\n.nh\n.ad l");
    write_paragraph(".SH NAME", "pargrade - grade parallel programs");
    write_paragraph(".SH SYNOPSIS", HELP_USAGE);
    write_paragraph(".SH DESCRIPTION", HELP_PURPOSE);
    puts(".SH OPTIONS");
    write_options(command_options(&call->arena, NULL).items);
    for (const CommandGroup *group = COMMAND_GROUPS; group->heading; group++) {
        printf(".SH \"%s\"\n", group->heading);
        for (const Command *const *command = group->commands; *command; command++)
            write_command(*command);
    }
    write_paragraph(".SH \"EXIT STATUS\"", HELP_EXIT_STATUS);
    write_paragraph(".SH \"SEE ALSO\"",
                    "The manual is in share/doc/pargrade/docs/, beside pargrade's bin/ folder. "
                    "Begin with tutorial.md; index.md lists the other pages.");
    *ending = ENDED_WELL;
    return true;
}

const Command command_manual_page = {
    .name = "manual-page",
    .operands = "",
    .summary = "write the manual page",
    .description = "The build calls this.",
    .examples = "pargrade manual-page > pargrade.1\n"
                "pargrade manual-page | man -l -",
    .options = (const Option *const[]){NULL},
    .run = run,
};
