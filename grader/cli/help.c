#include "cli/arguments.h"

#include "base/text.h"

#include <stdio.h>

static void write_option(const Option *option) {
    SCOPED(string_dispose)
    char *spelling =
        xformat("%s%s%s %s", option->alias ? option->alias : "  ", option->alias ? ", " : "  ",
                option->name, option->value ? option->value : "");
    printf("  %-22s %s\n", spelling, option->help);
}

void help_write_overview(const Command *const *commands) {
    puts("pargrade grades parallel programs: MPI, OpenMP, CUDA and NCCL.\n\n"
         "Usage: pargrade [-C COURSE] COMMAND [OPTIONS]\n\nCommands:");
    for (; *commands; commands++)
        if (!(*commands)->is_internal)
            printf("  %-8s %s\n", (*commands)->name, (*commands)->summary);
    puts("\nOptions:");
    write_option(&option_course);
    write_option(&option_help);
    write_option(&option_version);
    puts("\nExamples:\n"
         "  pargrade test max-pooling answer.cpp\n"
         "  pargrade grade max-pooling --roster roster.csv\n"
         "  pargrade grade --help\n\n"
         "Exit status: 0 done; 1 `test` or `verify` found a failure; 2 a bad call or course file;\n"
         "3 incomplete, because a run was skipped or the grader or a host was at fault.");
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
