#include "cli/authoring.h"

#include "author/solution.h"
#include "author/template.h"
#include "base/text.h"
#include "trial/recording.h"

static const Option option_template = {"--template", NULL, "TEMPLATE",
                                       "c, c++, mpi (the default), openmp or cuda"};
static const Option option_from = {"--from", NULL, "BUNDLED", "copy one of the bundled tasks"};
static const Option option_solution = {"--solution", NULL, "FILE",
                                       "cut a full solution at its marks"};
static const Option option_ranks = {"--ranks", NULL, "N,...",
                                    "run the solution on each (default: 4)"};
static const Option option_threads = {"--threads", NULL, "N,...", "the same for threads"};
static const Option option_stdin = {"--stdin", NULL, "FILE", "the solution's standard input"};
static const Option option_args = {"--args", NULL, "WORDS", "the solution's arguments"};

static bool check_options(const Call *call, Error *error) {
    static const Option *const for_solution[] = {&option_ranks, &option_threads, &option_stdin,
                                                 &option_args};
    bool solution = call_value(call, &option_solution);
    if (solution + !!call_value(call, &option_template) + !!call_value(call, &option_from) > 1)
        return fail_input(error, "give only one of --template, --from and --solution");
    for (size_t i = 0; !solution && i < COUNT_OF(for_solution); i++)
        if (call_value(call, for_solution[i]))
            return fail_input(error, "%s goes with --solution; else edit the new task's tests.yaml",
                              for_solution[i]->name);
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
} Trial;

static bool prepare_starter(Assessment *assessment, void *context, Error *error) {
    Plan *plan = assessment->plan = ((Trial *)context)->plan;
    assessment->scope = SCOPE_CALL;
    return plan_splice_own(&assessment->tree, &assessment->arena, plan, plan->task->starter->path,
                           error);
}

static bool finish_starter(const Assessment *assessment, void *context, Error *error) {
    Draft *draft = ((Trial *)context)->draft;
    Verdict verdict = verdict_parse(json_get_text(assessment->result, "verdict"));
    if (verdict == VERDICT_PASSED)
        draft_allow_passing_starter(draft);
    if (verdict == VERDICT_COMPILE_ERROR)
        draft_note(draft, "The starter does not build. Add the types and variables that the foot "
                          "expects of the student's part, or move them into the head.");
    return verdict_is_final(verdict) ||
           fail(error, "cannot try the starter: %s", json_get_text(assessment->result, "message"));
}

static bool try_out(Draft *draft, Runner *runner, Error *error) {
    SCOPED(staged_draft_dispose) StagedDraft staged = {0};
    Trial trial = {.draft = draft};
    return staged_draft_open(&staged, draft, runner->course, error) &&
           plan_make(&trial.plan, runner, staged.task, error) &&
           add_tables(draft, trial.plan, error) &&
           staged_draft_open(&staged, draft, runner->course, error) &&
           plan_make(&trial.plan, runner, staged.task, error) &&
           queue_work_off(runner,
                          &(Intake){.count = 1,
                                    .prepare = prepare_starter,
                                    .finish = finish_starter,
                                    .context = &trial},
                          NULL, error);
}

static bool cut_solution(Draft *draft, Call *call, const Course *course, Error *error) {
    const char *input = call_value(call, &option_stdin);
    Solution solution = {.path = find_given_path(call, course, call_value(call, &option_solution)),
                         .input = input ? find_given_path(call, course, input) : NULL,
                         .arguments = call_value(call, &option_args)};
    SCOPED(runner_dispose) Runner runner = {0};
    bool done = read_counts(&solution.counts.ranks, call, &option_ranks, error) &&
                read_counts(&solution.counts.threads, call, &option_threads, error) &&
                draft_from_solution(draft, &solution, error) &&
                open_runner(&runner, call, course, (RunnerOptions){.may_emulate = true}, error) &&
                try_out(draft, &runner, error);
    call->interruption = runner.interruption;
    return done;
}

static bool fill(Draft *draft, Call *call, const Course *course, Error *error) {
    const char *name = call_value(call, &option_template), *from = call_value(call, &option_from);
    if (call_value(call, &option_solution))
        return cut_solution(draft, call, course, error);
    return from ? draft_from_library(draft, course, from, error)
                : draft_from_template(draft, name ? name : "mpi", error);
}

static bool run(Status *status, Call *call, Error *error) {
    const Course *course;
    Draft draft;
    SCOPED(staged_draft_dispose) StagedDraft staged = {0};
    if (!check_options(call, error) || !open_draft(&draft, &course, call, error) ||
        !fill(&draft, call, course, error) || !staged_draft_open(&staged, &draft, course, error) ||
        !draft_write(&draft, course->root, error))
        return false;
    if (string_equal(staged.task->language, "cuda") && !course->emulate_gpus)
        draft_note(&draft, "Without a GPU, `grade` needs `gpus: {emulate: true}` in course.yaml.");
    report_draft(&draft, course->root,
                 arena_format(&call->arena,
                              "%s verify %s\n%s record %s     # after a change to the reference or "
                              "the tests",
                              invocation(call), draft.task, invocation(call), draft.task));
    *status = STATUS_DONE;
    return true;
}

const Command command_new = {
    .name = "new",
    .operands = "TASK",
    .least = 1,
    .most = 1,
    .summary = "make a task from a template, a bundled task or a full solution",
    .description =
        "Makes a task that already verifies. Nothing is overwritten.\n\n"
        "With --solution, put the line `// BEGIN STUDENT` before the student's part of FILE and\n"
        "`// END STUDENT` after it. The file is cut into head, reference and foot, and what it\n"
        "prints is recorded as the expected table.",
    .examples = "pargrade new first-task\n"
                "pargrade new kernels --template cuda\n"
                "pargrade new pooling --from max-pooling\n"
                "pargrade new ring --solution ring.c --ranks 2,4 --stdin sample.txt",
    .options = (const Option *const[]){&option_template, &option_from, &option_solution,
                                       &option_ranks, &option_threads, &option_stdin, &option_args,
                                       &option_emulate, &option_no_sandbox, NULL},
    .run = run,
};
