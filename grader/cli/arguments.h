// The command line into a call, and the help that describes it. Private to this folder.
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli/command.h"

extern const Option option_course, option_help, option_version;

typedef VEC(const Option *) Options;

// Those of every command, and then its own. `command` may be NULL.
Options command_options(Arena *arena, const Command *command);
// `call->command` stays NULL if none was named.
bool arguments_parse(Call *call, char **words, Error *error);

extern const char HELP_PURPOSE[], HELP_USAGE[], HELP_EXIT_STATUS[];

void help_write_overview(void);
void help_write_command(const Command *command);

#endif
