// Makes a course, and tasks in it.
#include "app/author.h"

#include "app/action.h"
#include "assess/assess_all.h"
#include "author/sauce.h"
#include "author/schedule.h"
#include "author/solution.h"
#include "author/template.h"
#include "base/closing.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "trial/recording.h"

static bool is_secret(const char *name) {
    return path_is_under(name, "reference") || path_is_under(name, "testcases") ||
           string_equal(name, "roster.csv");
}

// The first step of a path.
static const char *top_of(const Draft *draft, const char *name) {
    return arena_copy(draft->arena, name, strcspn(name, "/"));
}

static bool write_draft(Created *out, const Draft *draft, const char *root, Error *error) {
    *out = (Created){.root = root, .task = draft->task, .notes = draft->notes};
    VEC_EACH (file, &draft->files)
        *VEC_ADD(draft->arena, &out->files) =
            string_ends_with(file->name, "/.gitkeep")
                ? arena_format(draft->arena, "%s/", path_folder(draft->arena, file->name))
                : file->name;
    strings_sort(&out->files);
    if (!draft_write(draft, root, error))
        return false;
    VEC_EACH (file, &draft->files)
        if (is_secret(file->name))
            close_to_others(path_join(draft->arena, root, top_of(draft, file->name)));
    return true;
}

bool app_init(Created *out, Caller *caller, const char *folder, const char *timezone,
              Error *error) {
    Draft draft;
    if (!draft_course(&draft, caller->arena, folder, timezone, error) ||
        !write_draft(out, &draft, folder, error))
        return false;
    out->root = path_resolve(caller->arena, folder);
    return true;
}

static bool start_draft(Draft *out, Action *action, const char *task, Error *error) {
    if (!action->caller->course && !course_is_at_hand())
        return fail_input(error, "no course here or above; make one with `pargrade init FOLDER`, "
                                 "or name one with -C FOLDER");
    return action_open_course(action, OWN_COURSE, error) &&
           draft_start_task(out, action->arena, action->course, task, error);
}

static bool read_counts(Strings *out, Arena *arena, const char *option, const Strings *lists,
                        Error *error) {
    VEC_EACH (list, lists)
        if (!counts_parse(out, arena, option, *list, error))
            return false;
    return true;
}

static bool add_tables(Draft *draft, Plan *plan, Error *error) {
    Recording recording;
    if (!recording_make(&recording, plan, &(Strings){0}, error))
        return false;
    const char *objection = recording_objection(draft->arena, &recording);
    if (objection)
        return fail_input(error,
                          "%sNo task was made. Lines count from the start of the head, the answer "
                          "and the foot; --ranks, --threads, --stdin and --args set the run.",
                          objection);
    if (recording.skipped.count)
        return fail(error, "no task was made, as this machine cannot run %s",
                    recording.skipped.items[0]);
    VEC_EACH (file, &recording.files) {
        if (!bytes_trim(file->after).size)
            return fail_input(error, "the solution prints nothing, so there is nothing to compare; "
                                     "print its result, or give it input with --stdin or --args");
        draft_put(draft, "testcases", file->name, file->after);
        VEC_EACH (warning, &file->warnings)
            draft_note(draft, "%s: %s.", file->name, *warning);
    }
    return true;
}

typedef struct {
    Draft *draft;
    Plan *plan;
} StarterTrial;

static bool prepare_starter(Assessment *assessment, void *context, Error *error) {
    Plan *plan = assessment->plan = ((StarterTrial *)context)->plan;
    assessment->scope = SCOPE_CALL;
    return plan_splice_own(&assessment->tree, &assessment->arena, plan, plan->task->starter->path,
                           error);
}

static bool finish_starter(const Assessment *assessment, void *context, Error *error) {
    Draft *draft = ((StarterTrial *)context)->draft;
    Verdict verdict = assessment->result.verdict;
    if (verdict == VERDICT_PASSED)
        draft_allow_passing_starter(draft);
    if (verdict == VERDICT_COMPILE_ERROR)
        draft_note(draft, "The starter does not build. Add the types and variables that the foot "
                          "expects of the student's part, or move them into the head.");
    return verdict_is_final(verdict) ||
           fail(error, "cannot try the starter: %s", assessment->result.message);
}

static bool try_out(Draft *draft, Runner *runner, Error *error) {
    SCOPED(staged_draft_dispose) StagedDraft staged = {0};
    StarterTrial trial = {.draft = draft};
    return staged_draft_open(&staged, draft, runner->course, error) &&
           plan_make(&trial.plan, runner, staged.task, error) &&
           add_tables(draft, trial.plan, error) &&
           staged_draft_open(&staged, draft, runner->course, error) &&
           plan_make(&trial.plan, runner, staged.task, error) &&
           assess_all(runner,
                      &(AssessmentSource){.count = 1,
                                          .prepare = prepare_starter,
                                          .finish = finish_starter,
                                          .context = &trial},
                      NULL, error);
}

static bool cut_solution(Draft *draft, Action *action, const NewOptions *options, Error *error) {
    Solution solution = {.path = action_find_path(action, options->solution),
                         .input = options->input ? action_find_path(action, options->input) : NULL,
                         .arguments = options->arguments};
    return read_counts(&solution.counts.ranks, action->arena, "--ranks", &options->ranks, error) &&
           read_counts(&solution.counts.threads, action->arena, "--threads", &options->threads,
                       error) &&
           draft_from_solution(draft, &solution, error) &&
           action_open_trial_runner(action, &options->run, error) &&
           try_out(draft, &action->runner, error);
}

static bool fill(Draft *draft, Action *action, const NewOptions *options, Error *error) {
    if (options->solution)
        return cut_solution(draft, action, options, error);
    return options->bundled
               ? draft_from_library(draft, action->course, options->bundled, error)
               : draft_from_template(draft, options->template ? options->template : "mpi", error);
}

bool app_new_task(Created *out, Caller *caller, const NewOptions *options, Error *error) {
    ACTION(action, caller);
    SCOPED(staged_draft_dispose) StagedDraft staged = {0};
    Draft draft;
    if (!start_draft(&draft, &action, options->task, error) ||
        !fill(&draft, &action, options, error) ||
        !staged_draft_open(&staged, &draft, action.course, error))
        return false;
    if (string_equal(staged.task->language, "cuda") && !action.course->emulate_gpus)
        draft_note(&draft, "Without a GPU, `grade` needs `gpus: {emulate: true}` in course.yaml.");
    return write_draft(out, &draft, action.course->root, error);
}

bool app_import_task(Created *out, Caller *caller, const ImportOptions *options, Error *error) {
    ACTION(action, caller);
    SCOPED(staged_draft_dispose) StagedDraft staged = {0};
    Draft draft;
    SauceTimes times;
    if (!start_draft(&draft, &action, options->task, error))
        return false;
    SauceOrder order = {.path = action_find_path(&action, options->page),
                        .language = options->language};
    if (!read_counts(&order.counts.ranks, action.arena, "--ranks", &options->ranks, error) ||
        !read_counts(&order.counts.threads, action.arena, "--threads", &options->threads, error) ||
        !draft_from_sauce(&draft, &times, &order, error))
        return false;
    if (!staged_draft_open(&staged, &draft, action.course, error))
        return fail_within(error, "%s would make a task with a fault, so none was made",
                           order.path);
    if (!write_draft(out, &draft, action.course->root, error))
        return false;
    if (times.start || times.end)
        schedule_add(&draft, action.course, times.start, times.end);
    out->notes = draft.notes;
    return true;
}
