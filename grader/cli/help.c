#include "cli/arguments.h"

#include "base/text.h"
#include "cli/catalogue.h"

#include <stdio.h>
#include <string.h>

enum { SPELLING_WIDTH = 22 };

const char HELP_PURPOSE[] =
    "pargrade grades parallel programs: MPI, OpenMP, CUDA, NCCL, Spark and others.";
const char HELP_USAGE[] = "pargrade [-C COURSE] COMMAND [OPTIONS]";
const char HELP_EXIT_STATUS[] =
    "0 done; 1 `test`, `verify` or `replay` found a failure; 2 a bad call or course\n"
    "file; 3 incomplete, because a run was skipped, a score is held, or the grader or a host was\n"
    "at fault.";

static void write_option(const Option *option) {
    SCOPED(string_dispose)
    char *spelling =
        xformat("%s%s%s %s", option->alias ? option->alias : "  ", option->alias ? ", " : "  ",
                option->name, option->value ? option->value : "");
    if (strlen(spelling) > SPELLING_WIDTH)
        printf("  %s\n  %*s %s\n", spelling, SPELLING_WIDTH, "", option->help);
    else
        printf("  %-*s %s\n", SPELLING_WIDTH, spelling, option->help);
}

void help_write_overview(void) {
    printf("%s\n\nUsage: %s\n", HELP_PURPOSE, HELP_USAGE);
    for (const CommandGroup *group = COMMAND_GROUPS; group->heading; group++) {
        printf("\n%s:\n", group->heading);
        for (const Command *const *command = group->commands; *command; command++)
            printf("  %-10s  %s\n", (*command)->name, (*command)->summary);
    }
    puts("\nOptions:");
    write_option(&option_course);
    write_option(&option_help);
    write_option(&option_version);
    puts("\nExamples:\n"
         "  pargrade test max-pooling answer.cpp\n"
         "  pargrade grade max-pooling --roster roster.csv\n"
         "  pargrade grade --help");
    printf("\nExit status: %s\n", HELP_EXIT_STATUS);
}

void help_write_command(const Command *command) {
    printf("Usage: pargrade [-C COURSE] %s %s%s[OPTIONS]\n\n%s\n\nOptions:\n", command->name,
           command->operands, command->operands[0] ? " " : "", command->description);
    for (const Option *const *option = command->options; *option; option++)
        write_option(*option);
    write_option(&option_course);
    write_option(&option_help);
    SCOPED(buf_dispose) Buf examples = {0};
    text_indent(&examples, bytes_of(command->examples), "  ");
    printf("\nExamples:\n%s", buf_text(&examples));
}
