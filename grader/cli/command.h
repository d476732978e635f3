// A command, its options, and one call of it.
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "base/error.h"
#include "base/vec.h"

typedef enum {
    STATUS_DONE = 0,
    STATUS_FAILURE = 1,    // `test` or `verify` found one
    STATUS_BAD_INPUT = 2,  // a bad call or a bad course file
    STATUS_INCOMPLETE = 3, // a run was skipped, or the grader or a host was at fault
} Status;

typedef struct {
    const char *name;  // "--roster"
    const char *alias; // "-j", or NULL
    const char *value; // "FILE"; NULL for a switch
    const char *help;
} Option;

typedef struct {
    const Option *option;
    const char *value;
} Setting;

typedef struct {
    Arena arena;
    const struct Command *command;
    Strings operands;
    VEC(Setting) settings;
    int interruption; // the signal to end with, once all is cleaned up
} Call;

// The words that an option takes, for the shells' completion.
typedef struct {
    const Option *option;
    const char *const *words; // NULL-ended
} Choices;

typedef struct Command {
    const char *name, *operands; // "TASK SUBMISSION"
    size_t least, most;          // operands
    const char *summary, *description, *examples;
    const Option *const *options; // NULL-ended
    const Choices *choices;       // for one of them, or NULL
    // False is an error, whose kind decides the exit status.
    bool (*run)(Status *status, Call *call, Error *error);
} Command;

// The last value given; "" for a switch; NULL if the option was not given.
const char *call_value(const Call *call, const Option *option);
Strings call_values(Call *call, const Option *option);

// Everything but exiting.
int cli_run(int argc, char **argv);

#endif
