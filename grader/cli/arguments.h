// The command line into a call, and the help that describes it. Private to this folder.
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli/command.h"

extern const Option option_course, option_help, option_version;

// `commands` is NULL-ended. `call->command` stays NULL if none was named.
bool arguments_parse(Call *call, const Command *const *commands, char **words, Error *error);

void help_write_overview(const Command *const *commands);
void help_write_command(const Command *command);

#endif
