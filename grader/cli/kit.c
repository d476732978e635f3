#include "cli/common.h"

#include "app/author.h"
#include "base/text.h"
#include "reports/feedback.h"

static const Option option_output = {"--output", "-o", "FOLDER",
                                     "where to write it; or a .zip, .tar.gz, .tgz or .tar"};
static const Option option_ci = {"--ci", NULL, "SYSTEM",
                                 "add a workflow for github or gitlab; may be repeated"};

static bool read_options(KitOptions *out, Call *call, Error *error) {
    Strings systems = call_values(call, &option_ci);
    *out = (KitOptions){.task = call->operands.items[0],
                        .target = call_value(call, &option_output),
                        .for_github = strings_contain(&systems, "github"),
                        .for_gitlab = strings_contain(&systems, "gitlab")};
    if (!out->target || !out->target[0])
        return fail_input(error, "say where the kit goes: -o FOLDER, or -o FILE.zip");
    VEC_EACH (name, &systems)
        if (!string_equal(*name, "github") && !string_equal(*name, "gitlab"))
            return fail_input(error, "--ci takes github or gitlab, not \"%s\"",
                              text_shown(&call->arena, *name));
    return read_run_options(&out->run, call, error);
}

static bool run(Ending *ending, Call *call, Error *error) {
    Terminal terminal = terminal_of(stdout);
    KitOptions options;
    KitOutcome kit;
    if (!read_options(&options, call, error) || !app_make_kit(&kit, &call->caller, &options, error))
        return false;
    if (kit.summary)
        say("%s", kit.summary);
    else
        feedback_write_failures(&terminal, &kit.reference, "");
    *ending = kit.ending;
    return true;
}

const Command command_kit = {
    .name = "kit",
    .operands = "TASK",
    .least = 1,
    .most = 1,
    .summary = "write what a student needs to work on a task, and no secret",
    .description =
        "Writes the statement, the starter, the scaffold and the visible tests. What these take\n"
        "from a generator or the reference is recorded. In the kit, `pargrade test` tests the "
        "answer.\n"
        "An older kit in the folder is replaced; files that somebody edited stay as they are.",
    .examples = "pargrade kit max-pooling -o max-pooling.zip\n"
                "pargrade kit derivative -o ~/template-repository --ci github",
    .options = (const Option *const[]){&option_output, &option_ci, &option_emulate, &option_jobs,
                                       &option_no_shortcuts, &option_no_sandbox, NULL},
    .run = run,
};
