// All commands, in the order and under the headings of the help. Private to this folder.
#ifndef CLI_CATALOGUE_H
#define CLI_CATALOGUE_H

#include "cli/command.h"

typedef struct {
    const char *heading;            // NULL for those that pargrade and shells call by themselves
    const Command *const *commands; // NULL-ended
} CommandGroup;

// Ends with one that has no commands.
extern const CommandGroup COMMAND_GROUPS[];

// NULL if there is none of that name.
const Command *command_named(const char *name);
// Of those that people call.
Strings command_names(Arena *arena);

#endif
