// A task for use elsewhere: a student's kit, or Gradescope's autograder.
#include "app/author.h"

#include "app/action.h"
#include "base/fs.h"
#include "base/text.h"
#include "kit/autograder.h"
#include "kit/kit.h"
#include "kit/packing.h"
#include "source/replacing.h"

static Ending judge_kit(StudentKit *kit, const Result *result) {
    size_t passed = 0, skipped = 0, faults = 0;
    VEC_EACH (run, &result->runs) {
        Verdict verdict = run->verdict;
        passed += verdict == VERDICT_PASSED;
        skipped += verdict == VERDICT_SKIPPED;
        faults += verdict == VERDICT_INTERNAL_ERROR;
    }
    if (passed + skipped < result->runs.count)
        return passed + skipped + faults < result->runs.count ? ENDED_IN_FAILURE : ENDED_INCOMPLETE;
    if (!result->runs.count)
        draft_note(&kit->draft, "The task has no reference, so nothing was run in the kit.");
    else
        draft_note(&kit->draft, "The reference passes %zu of the kit's %zu run%s%s%s.", passed,
                   passed + skipped, text_plural(passed + skipped),
                   result->emulated ? ", with CUDA on the CPU" : "",
                   skipped ? "; this machine cannot do the others" : "");
    return ENDED_WELL;
}

static const char *summarize(Arena *arena, const StudentKit *kit, const char *target) {
    Buf text = {0};
    buf_format(&text, "Wrote the kit of %s to %s: %zu test%s (%zu recorded).\n", kit->task->name,
               target, kit->tests, text_plural(kit->tests), kit->recorded_tests);
    buf_format(&text, "  hidden: %g of %g points\n", kit->hidden_points, kit->task->max_score);
    if (kit->rubric_points > 0)
        buf_format(&text, "  marked by staff: %g more\n", kit->rubric_points);
    VEC_EACH (gap, &kit->gaps)
        buf_format(&text, "  %s: %s, %s: %s\n", gap->runs ? "not judged" : "left out", gap->test,
                   kit_gap_points(kit, gap), gap->reason);
    VEC_EACH (note, &kit->draft.notes)
        buf_format(&text, "%s\n", *note);
    return buf_finish(&text, arena);
}

bool app_make_kit(KitOutcome *out, Caller *caller, const KitOptions *options, Error *error) {
    ACTION(action, caller);
    StudentKit kit;
    Grade tried;
    if (!action_open_task(&action, options->task, COURSE_OR_BUNDLED, error) ||
        !kit_check_target(action.arena, action.task, options->target, error) ||
        !action_open_trial_runner(&action, &options->run, error) ||
        !kit_make(&kit, &action.runner, action.task,
                  (Workflows){options->for_github, options->for_gitlab}, error) ||
        !kit_try(&tried, &kit, &action.runner, error))
        return false;
    *out = (KitOutcome){judge_kit(&kit, &tried.tests), tried.tests, NULL};
    if (out->ending != ENDED_WELL) {
        notify(action.notices,
               "the reference does not pass in the kit, so none was written. If `pargrade verify "
               "%s` holds, look at kit_library and kit_checkers, and for output that varies",
               action.task->name);
        return true;
    }
    if (!kit_write(&kit, options->target, error))
        return false;
    out->summary = summarize(action.arena, &kit, options->target);
    return true;
}

bool app_make_autograder(double *points, Caller *caller, const char *task, const char *zip,
                         Error *error) {
    const ArchiveKind kind = {
        "an autograder that pargrade wrote",
        (const char *const[]){"run_autograder", "task", "pargrade.tar.gz", NULL}, NULL};
    ACTION(action, caller);
    Plan *plan;
    Draft draft;
    if (!zip || !string_ends_with(zip, ".zip") || fs_is_folder(zip))
        return fail_input(error, "Gradescope takes a zip file; name it, as in -o autograder.zip");
    if (!check_may_replace(zip, &kind, error) ||
        !action_open_task(&action, task, COURSE_OR_BUNDLED, error))
        return false;
    *points = action.task->max_score;
    return action_open_trial_runner(&action, &(RunOptions){0}, error) &&
           plan_make(&plan, &action.runner, action.task, error) &&
           autograder_make(&draft, plan, error) &&
           draft_write_archive(&draft, zip, "", 0600, error);
}
