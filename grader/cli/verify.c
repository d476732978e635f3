#include "cli/common.h"

#include "app/author.h"
#include "base/text.h"
#include "reports/feedback.h"

static const Option option_allow_skipped = {"--allow-skipped", NULL, NULL,
                                            "exit with 0 if all that this machine could run is ok"};

static void show(const Verified *verified, void *call) {
    static const char *const words[] = {"ok", "FAILED", "skipped", "error"};
    static const Tone tones[] = {TONE_GOOD, TONE_BAD, TONE_PENDING, TONE_PENDING};
    Terminal terminal = terminal_of(stdout);
    progress_line_dispose(&((Call *)call)->progress);
    terminal_write_cell(&terminal, tones[verified->state], words[verified->state], 7);
    terminal_write_cell(&terminal, TONE_PLAIN, verified->name, verified->widest_name);
    say("%s%s", verified->text, verified->result->emulated ? " (emulated)" : "");
    if (verified->needs_detail)
        feedback_write_failures(&terminal, verified->result, "    ");
    fflush(stdout);
}

static bool run(Ending *ending, Call *call, Error *error) {
    VerifyOptions options = {.tasks = call->operands,
                             .allow_skipped = call_value(call, &option_allow_skipped),
                             .show = show,
                             .context = call};
    Verification done;
    // In a log, the lines themselves show how far it is.
    if (!terminal_of(stderr).interactive)
        call->caller.notices.progress = NULL;
    if (!read_run_options(&options.run, call, error) ||
        !app_verify(&done, &call->caller, &options, error))
        return false;
    printf("\n%zu task%s: %zu ok, %zu failed, %zu skipped, %zu could not be judged\n", done.tasks,
           text_plural(done.tasks), done.tally[VERIFIED_HELD], done.tally[VERIFIED_FAILED],
           done.tally[VERIFIED_SKIPPED], done.tally[VERIFIED_ERROR]);
    *ending = done.ending;
    return true;
}

const Command command_verify = {
    .name = "verify",
    .operands = "[TASK...]",
    .most = SIZE_MAX,
    .summary = "check that tasks grade their own solutions and mistakes rightly",
    .description =
        "Checks that each task's reference passes, and that its starter and each wrong variant\n"
        "fail as they declare. Without a TASK, checks all of the course's.",
    .examples = "pargrade verify\n"
                "pargrade verify max-pooling derivative\n"
                "pargrade -C ~/course verify --allow-skipped",
    .options = (const Option *const[]){&option_allow_skipped, &option_emulate, &option_jobs,
                                       &option_no_shortcuts, &option_no_sandbox, NULL},
    .run = run,
};
