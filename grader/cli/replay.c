#include "cli/common.h"

#include "app/test.h"
#include "reports/feedback.h"

static const Option option_output = {"--show-output", NULL, NULL,
                                     "also show what each rank printed, and how it ended"};

static bool run(Ending *ending, Call *call, Error *error) {
    static const Tone tones[] = {
        [ENDED_WELL] = TONE_GOOD, [ENDED_IN_FAILURE] = TONE_BAD, [ENDED_INCOMPLETE] = TONE_PENDING};
    ReplayOptions options = {.task = call->operands.items[0],
                             .student = call->operands.items[1],
                             .show_output = call_value(call, &option_output),
                             .audience = read_audience(call, NULL)};
    Terminal terminal = terminal_of(stdout);
    Replayed replayed;
    if (!read_run_options(&options.run, call, error) ||
        !app_replay(&replayed, &call->caller, &options, error))
        return false;
    feedback_write(&terminal, &replayed.grade);
    putchar('\n');
    VEC_EACH (change, &replayed.changes)
        say("%s: recorded %s, now %s", change->label, change->recorded, change->now);
    *ending = replayed.ending;
    terminal_write(&terminal, tones[*ending], replay_conclusion(*ending));
    putchar('\n');
    return true;
}

const Command command_replay = {
    .name = "replay",
    .operands = "TASK STUDENT",
    .least = 2,
    .most = 2,
    .summary = "run a disputed result again from its record",
    .description =
        "Builds and runs the stored hand-in afresh, with the task's files and the generated input\n"
        "as they were, and compares each run with the record. It changes no grade.",
    .examples = "pargrade replay derivative 00123\n"
                "pargrade replay derivative 00123 --show-hidden --show-output",
    .options = (const Option *const[]){&option_output, &option_show_hidden, &option_jobs,
                                       &option_no_shortcuts, &option_no_sandbox, NULL},
    .run = run,
};
