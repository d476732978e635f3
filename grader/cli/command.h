// A command, its options, and one call of it.
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "app/caller.h"
#include "base/error.h"
#include "base/vec.h"
#include "reports/progress.h"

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
    Caller caller; // for the action; its interruption is the signal to end with
    ProgressLine progress;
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
    bool (*run)(Ending *ending, Call *call, Error *error);
} Command;

// The last value given; "" for a switch; NULL if the option was not given.
const char *call_value(const Call *call, const Option *option);
Strings call_values(Call *call, const Option *option);

// All but the first.
Strings call_later_operands(const Call *call);

// Everything but exiting.
int cli_run(int argc, char **argv);

#endif
