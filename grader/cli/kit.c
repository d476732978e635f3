#include "cli/common.h"

#include "base/text.h"
#include "judge/result.h"
#include "kit/kit.h"
#include "reports/feedback.h"

static const Option option_output = {"--output", "-o", "FOLDER",
                                     "where to write it; or a .zip, .tar.gz, .tgz or .tar"};
static const Option option_ci = {"--ci", NULL, "SYSTEM",
                                 "add a workflow for github or gitlab; may be repeated"};

static bool read_workflows(Workflows *out, Call *call, Error *error) {
    Strings names = call_values(call, &option_ci);
    *out = (Workflows){strings_contain(&names, "github"), strings_contain(&names, "gitlab")};
    VEC_EACH (name, &names)
        if (!string_equal(*name, "github") && !string_equal(*name, "gitlab"))
            return fail_input(error, "--ci takes github or gitlab, not \"%s\"",
                              text_shown(&call->arena, *name));
    return true;
}

// Speed says more about this machine than about the kit.
static Status judge_kit(StudentKit *kit, const json_t *result) {
    size_t index, passed = 0, skipped = 0, faults = 0;
    const json_t *run, *runs = json_object_get(result, "runs");
    json_array_foreach (runs, index, run) {
        Verdict verdict = result_verdict(run);
        passed += verdict == VERDICT_PASSED || verdict == VERDICT_TOO_SLOW;
        skipped += verdict == VERDICT_SKIPPED;
        faults += verdict == VERDICT_INTERNAL_ERROR;
    }
    if (passed + skipped < json_array_size(runs))
        return passed + skipped + faults < json_array_size(runs) ? STATUS_FAILURE
                                                                 : STATUS_INCOMPLETE;
    if (!result)
        draft_note(&kit->draft, "The task has no reference, so nothing was run in the kit.");
    else
        draft_note(&kit->draft, "The reference passes %zu of the kit's %zu run%s%s%s.", passed,
                   passed + skipped, text_plural(passed + skipped),
                   json_get_bool(result, "emulated") ? ", with CUDA on the CPU" : "",
                   skipped ? "; this machine cannot do the others" : "");
    return STATUS_DONE;
}

static void report(const StudentKit *kit, const char *target) {
    SCOPED(buf_dispose) Buf text = {0};
    Terminal terminal = terminal_of(stdout);
    buf_format(&text, "Wrote the kit of %s to %s: %zu test%s (%zu recorded).\n", kit->task->name,
               target, kit->tests, text_plural(kit->tests), kit->recorded_tests);
    buf_format(&text, "  hidden: %g of %g points\n", kit->hidden_points, kit->task->max_score);
    if (kit->rubric_points > 0)
        buf_format(&text, "  marked by staff: %g more\n", kit->rubric_points);
    VEC_EACH (gap, &kit->gaps)
        buf_format(&text, "  %s: %s, %g of %g points: %s\n", gap->runs ? "not judged" : "left out",
                   gap->test, gap->points, kit->task->max_score, gap->reason);
    VEC_EACH (note, &kit->draft.notes)
        buf_format(&text, "%s\n", *note);
    terminal_write_block(&terminal, "", buf_text(&text));
}

static bool deliver(Status *status, StudentKit *kit, const json_t *result, const char *target,
                    Error *error) {
    *status = judge_kit(kit, result);
    if (*status != STATUS_DONE) {
        Terminal terminal = terminal_of(stdout);
        feedback_write_failures(&terminal, result, "");
        remark("the reference does not pass in the kit, so none was written. If `pargrade verify "
               "%s` holds, look at kit_library and kit_checkers, and for output that varies",
               kit->task->name);
        return true;
    }
    if (!kit_write(kit, target, error))
        return false;
    report(kit, target);
    return true;
}

static bool run(Status *status, Call *call, Error *error) {
    const char *target = call_value(call, &option_output);
    const Task *task;
    Workflows workflows;
    StudentKit kit;
    SCOPED(json_dispose) json_t *result = NULL;
    SCOPED(runner_dispose) Runner runner = {0};
    if (!target || !target[0])
        return fail_input(error, "say where the kit goes: -o FOLDER, or -o FILE.zip");
    bool made =
        read_workflows(&workflows, call, error) && open_task(&task, call, true, error) &&
        kit_check_target(&call->arena, task, target, error) &&
        open_runner(&runner, call, task->course, (RunnerOptions){.may_emulate = true}, error) &&
        kit_make(&kit, &runner, task, workflows, error) && kit_try(&result, &kit, &runner, error);
    call->interruption = runner.interruption;
    return made && deliver(status, &kit, result, target, error);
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
