#include "cli/common.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/shell.h"
#include "base/text.h"
#include "base/units.h"
#include "cli/site_choice.h"
#include "reports/feedback.h"

#include <limits.h>
#include <unistd.h>

static const Option option_trial = {"--trial", NULL, NULL,
                                    "run the visible tests there; it does not count"};
static const Option option_json = {"--json", NULL, NULL, "print the result as JSON"};
static const Option option_args = {"--args", NULL, "WORDS", "for a trial: your own arguments"};
static const Option option_stdin = {"--stdin", NULL, "FILE",
                                    "for a trial: your own input; - is standard input"};
static const Option option_ranks = {"--ranks", "-n", "N", "for a trial: the number of ranks"};
static const Option option_receipt = {"--receipt", NULL, "ID",
                                      "send nothing, and wait for that submission's result"};

static bool read_input(const char **out, Arena *arena, const char *path, Error *error) {
    SCOPED(buf_dispose) Buf text = {0};
    // The site has a lower limit, and says so.
    if (string_equal(path, "-") ? !fd_read_up_to(&text, STDIN_FILENO, MIB) &&
                                      !fail_errno(error, "cannot read standard input")
                                : !fs_read(&text, path, MIB, error))
        return fail_input(error, "--stdin: %s", error_text(error));
    if (strlen(buf_text(&text)) != text.size)
        return fail_input(error, "--stdin takes text, and %s has a NUL byte",
                          text_shown(arena, path));
    *out = buf_finish(&text, arena);
    return true;
}

static bool read_own_run(OwnRun *out, Call *call, Error *error) {
    const char *ranks = call_value(call, &option_ranks), *input = call_value(call, &option_stdin);
    int64_t count = 0;
    if (ranks && !(parse_integer(&count, ranks) && count > 0 && count <= INT_MAX))
        return fail_input(error, "--ranks takes a whole number from 1, not \"%s\"",
                          text_shown(&call->arena, ranks));
    *out = (OwnRun){call_value(call, &option_args), NULL, (int)count};
    if ((input || own_run_is_set(out)) && !call_value(call, &option_trial))
        return fail_input(error, "--args, --stdin and --ranks are for a trial; add --trial");
    return !input || read_input(&out->input, &call->arena, input, error);
}

static bool hand_in(const char **id, Call *call, const SiteChoice *site, Error *error) {
    size_t count = call->operands.count;
    HandInOptions options = {.site = *site,
                             .task = count == 2 ? call->operands.items[0] : NULL,
                             .path = count ? call->operands.items[count - 1] : NULL,
                             .is_trial = call_value(call, &option_trial)};
    Submission sent;
    if (!read_own_run(&options.own_run, call, error) ||
        !app_hand_in(&sent, &call->caller, &options, error))
        return false;
    Terminal terminal = terminal_of(call_value(call, &option_json) ? stderr : stdout);
    terminal_write(&terminal, TONE_HEADING,
                   arena_format(&call->arena, "%s of %s received at %s, receipt %s\n",
                                sent.is_trial ? "Trial" : "Hand-in", sent.task,
                                clock_iso_text(&call->arena, sent.received), sent.id));
    fflush(terminal.stream);
    *id = sent.id;
    return true;
}

static void write_text(const SiteResult *result) {
    Terminal terminal = terminal_of(stdout);
    feedback_write(&terminal, &result->grade);
    feedback_write_notes(&terminal, &result->grade);
    if (result->is_trial)
        say("A trial does not count. To hand in, leave out --trial.");
    else if (!result->counts)
        say("Your grade is not for this hand-in; the task's page shows which one counts.");
}

// In ASCII, as other characters can steer a terminal too.
static void write_json(const SiteResult *result) {
    SCOPED(buf_dispose) Buf text = {0};
    json_write(&text, result->json, JSON_INDENT(2) | JSON_ENSURE_ASCII);
    puts(buf_text(&text));
}

static bool run(Ending *ending, Call *call, Error *error) {
    SiteChoice site = read_site_choice(call);
    const char *earlier = call_value(call, &option_receipt), *id = earlier;
    SiteResult result;
    if (earlier && (call->operands.count || call_value(call, &option_trial)))
        return fail_input(error, "--receipt sends nothing; leave out the task, path and --trial");
    if (!earlier && !hand_in(&id, call, &site, error))
        return false;
    if (!app_await_result(&result, &call->caller, &site, id, error)) {
        if (!earlier)
            error_set(error, ERROR_SYSTEM,
                      "%s\nThe site has your work. For its result: pargrade submit --receipt %s",
                      error_text(error), shell_word(&call->arena, id));
        return false;
    }
    (call_value(call, &option_json) ? write_json : write_text)(&result);
    *ending = result.ending;
    return true;
}

const Command command_submit = {
    .name = "submit",
    .operands = "[TASK] [PATH]",
    .most = 2,
    .summary = "hand in at the course's site, and wait for the result",
    .description = "Sends a file, a folder, an archive or a notebook, prints the receipt, and then "
                   "the result\n"
                   "as `test` does. In a kit, the task, the work and the site are the kit's.\n"
                   "The token is in PARGRADE_TOKEN, or was saved by `pargrade login`.",
    .examples = "pargrade submit\n"
                "pargrade submit --trial --ranks 2 --args '100 blocking gather'\n"
                "pargrade submit derivative answer.c --server https://grader.example.edu/hpc",
    .options = (const Option *const[]){&option_server, &option_trial, &option_json, &option_args,
                                       &option_stdin, &option_ranks, &option_receipt, NULL},
    .run = run,
};
