#include "app/test.h"

#include "app/test_subject.h"
#include "base/fs.h"
#include "course/kit.h"
#include "judge/result.h"
#include "kit/self_test.h"
#include "trial/keeping.h"
#include "trial/trial_watch.h"

typedef struct {
    Action *action;
    const TestOptions *options;
    Subject subject;
    Trial trial;
    const TestSink *sink;
} Testing;

static void testing_dispose(Testing *testing) {
    subject_dispose(&testing->subject);
}

static bool plan_trial(Testing *testing, Error *error) {
    Action *action = testing->action;
    testing->trial = (Trial){.location = testing->subject.location,
                             .within = testing->options->pick,
                             .selected = testing->subject.selected,
                             .shows_output = testing->options->show_output};
    return action_open_trial_runner(action, &testing->options->run, error) &&
           plan_make(&testing->trial.plan, &action->runner, action->task, error);
}

static Ending ending_of(const Result *result, bool allow_skipped) {
    if (result_has_failure(result))
        return ENDED_IN_FAILURE;
    return result->complete || (allow_skipped && self_test_held(result)) ? ENDED_WELL
                                                                         : ENDED_INCOMPLETE;
}

// The runs that a kit lacks come after the task's own.
static void note_left_out(Result *tests, const Testing *testing) {
    for (size_t i = 0; i < tests->runs.count; i++)
        tests->runs.items[i].left_out = i < testing->action->task->runs.count
                                            ? !testing->subject.selected[i]
                                            : testing->options->filter.tests.count > 0;
}

static void conclude(Tested *out, Arena *arena, const Testing *testing, const Grade *graded) {
    const Action *action = testing->action;
    const json_t *record = testing->subject.record;
    Policy policy = course_policy(action->course, action->task->name);
    Places places = {testing->subject.location, action->course->root, NULL};
    Grade shown =
        action_show_grade(action, arena, graded, testing->options->audience, (Secrecy){0}, &places);
    Result tests = result_copy(arena, &shown.tests);
    if (record)
        self_test_add_gaps(&tests, arena, record);
    note_left_out(&tests, testing);
    out->grade = grade_of_trial(&tests);
    out->grade.receipt = graded->receipt;
    if (record || !tests.complete)
        out->grade.untested = self_test_count(&tests);
    out->grade.untested.rubric =
        record ? json_get_number(record, "rubric_points") : policy_rubric_points(&policy);
    out->ending = ending_of(&tests, testing->options->allow_skipped);
}

static DebugBuild debug_build(Arena *arena, const KeptBuild *kept) {
    DebugBuild build = {.source = kept->commands.spliced,
                        .build = kept->commands.build,
                        .gdb_build = kept->for_debugger.build};
    VEC_EACH (run, &kept->runs)
        *VEC_ADD(arena, &build.runs) =
            (DebugRun){run->label, run->commands.plain, run->commands.debugged};
    return build;
}

static bool keep(DebugBuilds *out, const Testing *testing, const Assessment *read, Error *error) {
    Arena *arena = testing->action->arena;
    const char *place = testing->subject.kit ? testing->subject.kit : path_resolve(arena, ".");
    KeptBuilds kept;
    if (!place)
        return fail_input(error, "the current folder is gone, so --keep has nowhere to write");
    if (!keeping_make(&kept, arena, read, path_join(arena, place, KIT_DEBUG),
                      testing->options->audience == AUDIENCE_STAFF_WITH_HIDDEN, error))
        return false;
    VEC_EACH (build, &kept)
        *VEC_ADD(arena, out) = debug_build(arena, build);
    if (!kept.count)
        notify(testing->action->notices,
               "--keep: there is no answer to build, or no visible run to make");
    return true;
}

bool app_test(Tested *out, Caller *caller, const TestOptions *options, Error *error) {
    ACTION(action, caller);
    SCOPED(testing_dispose) Testing testing = {.action = &action, .options = options};
    SCOPED(assessment_dispose) Assessment read = {0};
    Grade grade;
    *out = (Tested){0};
    if (!subject_find(&testing.subject, &action, options, error) || !plan_trial(&testing, error))
        return false;
    trial_read(&read, &testing.trial);
    if ((options->keep && !keep(&out->kept, &testing, &read, error)) ||
        !trial_grade(&grade, action.arena, &read, NULL, error))
        return false;
    conclude(out, action.arena, &testing, &grade);
    return true;
}

static void begin_round(void *context) {
    const Testing *testing = context;
    testing->sink->begin(testing->sink->context);
    notify(testing->action->notices, "testing");
}

static void end_round(const Grade *grade, void *context) {
    const Testing *testing = context;
    SCOPED(arena_dispose) Arena arena = {0};
    Tested tested = {0};
    conclude(&tested, &arena, testing, grade);
    testing->sink->show(&tested, testing->sink->context);
    notify(testing->action->notices, "waiting for the next save; Ctrl-C ends");
}

bool app_test_on_save(Caller *caller, const TestOptions *options, const TestSink *sink,
                      Error *error) {
    ACTION(action, caller);
    SCOPED(testing_dispose) Testing testing = {.action = &action, .options = options, .sink = sink};
    if (!subject_find(&testing.subject, &action, options, error))
        return false;
    if (!fs_exists(testing.subject.location))
        return fail_input(error, "--watch needs a file or a folder on this machine, not a URL");
    return plan_trial(&testing, error) &&
           trial_watch(&testing.trial, &(TrialSink){begin_round, end_round, &testing}, error);
}

Grade app_grade_for_fault(Arena *arena, const char *name) {
    Run whole = {.test = "grading", .label = "grading"};
    Task task = {.name = name ? name : "task", .runs = {&whole, 1, 1}};
    Ruling ruling = ruling_of(arena, VERDICT_INTERNAL_ERROR,
                              "the grader could not do its work; its error output says why");
    Result result = result_without_runs(arena, &task, &ruling);
    return grade_of_trial(&result);
}
