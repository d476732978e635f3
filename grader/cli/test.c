#include "cli/test_parts.h"

#include "base/fs.h"
#include "base/path.h"
#include "cli/formats.h"
#include "course/kit.h"
#include "judge/result.h"
#include "kit/self_test.h"
#include "reports/feedback.h"
#include "trial/trial_watch.h"

static const Option option_json = {"--json", NULL, NULL, "print the result as JSON"};
static const Option option_format = {"--format", "-f", "FORMAT",
                                     "text (default), json, gradescope, autolab or junit"};
static const char *const formats[] = {"text", "json", "gradescope", "autolab", "junit", NULL};
static const Option option_show_output = {"--show-output", NULL, NULL,
                                          "include what each rank printed, and how it ended"};
static const Option option_pick = {"--pick", NULL, "PATH",
                                   "the folder or file inside the submission that is the answer"};
static const Option option_watch = {"--watch", "-w", NULL,
                                    "test again on every save, until Ctrl-C"};
static const Option option_keep = {"--keep", NULL, NULL,
                                   "keep the spliced source, and print how to build and run it"};
static const Option option_allow_skipped = {"--allow-skipped", NULL, NULL,
                                            "exit with 0 if all that could run here held"};

typedef struct {
    Call *call;
    const char *format;
    Subject subject;
    KeptBuilds kept;
    Status status;
} Session;

static void session_dispose(Session *session) {
    subject_dispose(&session->subject);
}

static bool find_format(const char **out, Call *call, Error *error) {
    const char *name = call_value(call, &option_format);
    bool json = call_value(call, &option_json);
    *out = name ? name : json ? "json" : "text";
    return check_format(call, *out, formats, error) &&
           (!json || string_equal(*out, "json") ||
            fail_input(error, "--json is --format json; give only one of them"));
}

static void print_result(const Session *session, json_t *result) {
    const ExportFormat *platform = platform_format(session->format);
    if (platform) {
        export_begin(stdout, platform, json_get_text(result, "task"));
        platform->add(stdout, result, 0);
        export_end(stdout, platform);
        write_kept(stderr, &session->kept);
    } else if (string_equal(session->format, "json")) {
        SCOPED(buf_dispose) Buf text = {0};
        if (call_value(session->call, &option_keep))
            json_object_set_new(result, "kept", describe_kept(&session->kept));
        json_write(&text, result, call_value(session->call, &option_watch) ? 0 : JSON_INDENT(2));
        puts(buf_text(&text));
    } else {
        Terminal terminal = terminal_of(stdout);
        feedback_write(&terminal, result);
        write_untested(result);
        write_kept(stdout, &session->kept);
    }
}

static Status status_of(const Call *call, const json_t *result) {
    if (result_has_failure(result))
        return STATUS_FAILURE;
    return result_is_complete(result) ||
                   (call_value(call, &option_allow_skipped) && self_test_held(result))
               ? STATUS_DONE
               : STATUS_INCOMPLETE;
}

static double rubric_points(const Subject *subject) {
    Policy policy = course_policy(subject->task->course, subject->task->name);
    return subject->record ? json_get_number(subject->record, "rubric_points")
                           : policy_rubric_points(&policy);
}

static void conclude(Session *session, json_t *result) {
    const Subject *subject = &session->subject;
    if (!call_value(session->call, &option_show_hidden))
        result_hide(result);
    if (subject->record)
        self_test_add_gaps(result, subject->record);
    if (subject->record || !result_is_complete(result))
        self_test_count(result);
    if (rubric_points(subject) > 0)
        json_put_number(result, "rubric_points", rubric_points(subject));
    if (platform_format(session->format))
        prepare_for_platform(result, session->call,
                             &(Places){subject->location, subject->task->course->root, NULL});
    session->status = status_of(session->call, result);
    print_result(session, result);
}

static bool keep(Session *session, const Assessment *read, Error *error) {
    Arena *arena = &session->call->arena;
    const char *place = session->subject.kit ? session->subject.kit : path_resolve(arena, ".");
    if (!place)
        return fail_input(error, "the current folder is gone, so --keep has nowhere to write");
    if (!keeping_make(&session->kept, arena, read, path_join(arena, place, KIT_DEBUG),
                      call_value(session->call, &option_show_hidden), error))
        return false;
    if (!session->kept.count)
        remark("--keep: there is no answer to build, or no visible run to make");
    return true;
}

static bool test_once(Session *session, const Trial *trial, Error *error) {
    SCOPED(assessment_dispose) Assessment read;
    SCOPED(json_dispose) json_t *result = NULL;
    trial_read(&read, trial);
    if ((call_value(session->call, &option_keep) && !keep(session, &read, error)) ||
        !trial_grade(&result, &read, NULL, error))
        return false;
    conclude(session, result);
    return true;
}

static void begin_round(void *context) {
    const Session *session = context;
    if (string_equal(session->format, "text"))
        fputs(terminal_of(stdout).interactive ? "\033[H\033[2J" : "\n", stdout);
    fflush(stdout);
    remark("testing");
}

static void end_round(json_t *result, void *context) {
    conclude(context, result);
    fflush(stdout);
    remark("waiting for the next save; Ctrl-C ends");
}

static bool check_can_watch(const Session *session, Error *error) {
    if (platform_format(session->format) || call_value(session->call, &option_keep))
        return fail_input(error, "--watch prints text or JSON, and keeps nothing; leave out %s",
                          platform_format(session->format) ? "--format" : "--keep");
    return fs_exists(session->subject.location) ||
           fail_input(error, "--watch needs a file or a folder on this machine, not a URL");
}

static bool test_hand_in(Session *session, Error *error) {
    Call *call = session->call;
    const Subject *subject = &session->subject;
    bool watches = call_value(call, &option_watch);
    if (!subject_find(&session->subject, call, error) ||
        (watches && !check_can_watch(session, error)))
        return false;
    Trial trial = {.location = subject->location,
                   .within = call_value(call, &option_pick),
                   .selected = subject->selected,
                   .shows_output = call_value(call, &option_show_output)};
    SCOPED(runner_dispose) Runner runner = {0};
    bool done = open_runner(&runner, call, subject->task->course,
                            (RunnerOptions){.may_emulate = true}, error) &&
                plan_make(&trial.plan, &runner, subject->task, error) &&
                (watches ? trial_watch(&trial, &(Audience){begin_round, end_round, session}, error)
                         : test_once(session, &trial, error));
    call->interruption = runner.interruption;
    return done;
}

// A platform that gets no result records a zero, so it is told that the score is open.
static void print_fault(const Session *session, Error *error) {
    Call *call = session->call;
    // The cause may quote tests.yaml.
    if (errors_reach_platform() && !call_value(call, &option_show_hidden))
        error_set(error, error->kind,
                  "the cause is left out, because a student may read this; staff see it with "
                  "2>FILE or --show-hidden");
    Run whole = {.test = "grading", .label = "grading"};
    Task task = {.name = call->operands.count == 2 ? call->operands.items[0] : "task",
                 .runs = {&whole, 1, 1}};
    Ruling ruling = ruling_of(&call->arena, VERDICT_INTERNAL_ERROR,
                              "the grader could not do its work; its error output says why");
    SCOPED(json_dispose) json_t *result = result_without_runs(&task, &ruling);
    print_result(session, result);
}

static bool run(Status *status, Call *call, Error *error) {
    SCOPED(session_dispose) Session session = {.call = call};
    if (!find_format(&session.format, call, error))
        return false;
    bool done = test_hand_in(&session, error);
    if (!done && platform_format(session.format))
        print_fault(&session, error);
    *status = session.status;
    return done;
}

const Command command_test = {
    .name = "test",
    .operands = "[TASK] [SUBMISSION]",
    .most = 2,
    .summary = "grade one hand-in and record nothing",
    .description =
        "Builds and runs one hand-in exactly as `grade` would, and says what is wrong with it.\n"
        "SUBMISSION is a file, a folder, a zip or tar archive, a notebook or a git URL.\n"
        "A folder is read as it is on disk, with what is not committed yet.\n"
        "In a kit, or any folder below it, the task and the submission are the kit's.",
    .examples = "pargrade test\n"
                "pargrade test --watch --only pool --ranks 4\n"
                "pargrade test max-pooling answer.cpp --keep\n"
                "pargrade test derivative ~/hw2 --visible\n"
                "pargrade -C ~/course test derivative hand-in.zip --json",
    .options = (const Option *const[]){&option_json, &option_format, &option_watch, &option_keep,
                                       &option_test_only, &option_test_ranks, &option_test_threads,
                                       &option_test_gpus, &option_test_param, &option_test_visible,
                                       &option_allow_skipped, &option_pick, &option_show_output,
                                       &option_show_hidden, &option_emulate, &option_jobs,
                                       &option_no_shortcuts, &option_no_sandbox, NULL},
    .choices = &(const Choices){&option_format, formats},
    .run = run,
};
