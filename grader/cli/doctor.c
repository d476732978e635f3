#include "cli/common.h"

#include "app/inspect.h"
#include <string.h>

static void show(Health health, const char *topic, const char *text, void *context) {
    (void)context;
    static const char *const words[] = {"ok", "note", "FAILED"};
    static const Tone tones[] = {TONE_GOOD, TONE_PENDING, TONE_BAD};
    Terminal terminal = terminal_of(stdout);
    size_t first = strcspn(text, "\n");
    terminal_write_cell(&terminal, tones[health], words[health], 6);
    terminal_write_cell(&terminal, TONE_PLAIN, topic, 16);
    say("%.*s", (int)first, text);
    terminal_write_block(&terminal, "          ", text + first + (text[first] != '\0'));
    fflush(stdout);
}

static bool run(Ending *ending, Call *call, Error *error) {
    DoctorOptions options = {.show = show};
    return read_run_options(&options.run, call, error) &&
           app_doctor(ending, &call->caller, &options, error);
}

const Command command_doctor = {
    .name = "doctor",
    .operands = "",
    .summary = "say what this machine can run and enforce, and how to mend the rest",
    .description =
        "Starts a sandbox, and builds and launches an empty program for each of the course's "
        "tasks.\n"
        "Says which limits are in force, and what to install or change where something is lacking.",
    .examples = "pargrade doctor\n"
                "PARGRADE_MPI=/opt/openmpi5 pargrade -C ~/course doctor",
    .options = (const Option *const[]){&option_no_sandbox, NULL},
    .run = run,
};
