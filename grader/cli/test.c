#include "cli/common.h"

#include "base/fs.h"
#include "base/text.h"
#include "batch/attempt.h"
#include "batch/collect.h"
#include "cli/formats.h"
#include "judge/result.h"
#include "reports/feedback.h"

#include <string.h>

static const Option option_json = {"--json", NULL, NULL, "print the result as JSON"};
static const Option option_format = {"--format", "-f", "FORMAT",
                                     "text (default), json, gradescope, autolab or junit"};
static const Option option_only = {"--only", NULL, "TEST",
                                   "run this test and skip the others; may be repeated"};
static const Option option_visible = {"--visible", NULL, NULL, "skip the hidden tests"};
static const Option option_show_output = {"--show-output", NULL, NULL,
                                          "include what each rank printed, and how it ended"};
static const Option option_pick = {"--pick", NULL, "PATH",
                                   "the folder or file inside the submission that is the answer"};

typedef struct {
    Plan *plan;
    Fetch fetch;
    const char *within;
    const bool *selected;
    bool shows_output;
    json_t *result;
} Trial;

static bool select_runs(const bool **out, Call *call, const Task *task, Error *error) {
    Strings only = call_values(call, &option_only), tests = {0};
    bool *selected = arena_alloc(&call->arena, task->runs.count * sizeof *selected);
    for (size_t i = 0; i < task->runs.count; i++) {
        const Run *run = &task->runs.items[i];
        if (!strings_contain(&tests, run->test))
            strings_add(&call->arena, &tests, run->test);
        selected[i] = (!only.count || strings_contain(&only, run->test)) &&
                      !(run->hidden && call_value(call, &option_visible));
    }
    *out = selected;
    SCOPED(buf_dispose) Buf all = {0};
    strings_join(&all, &tests, ", ");
    VEC_EACH (name, &only)
        if (!strings_contain(&tests, *name))
            return fail_input(error, "%s has no test \"%s\"; its tests are %s", task->name,
                              text_shown(&call->arena, *name), buf_text(&all));
    return true;
}

static bool prepare(Assessment *assessment, void *context, Error *error) {
    (void)error;
    const Trial *trial = context;
    const Fetch *fetch = &trial->fetch;
    assessment->plan = trial->plan;
    assessment->scope = SCOPE_CALL;
    assessment->shows_output = trial->shows_output;
    assessment->selected = trial->selected;
    assessment->details = json_pack("{so}", "commit", json_text(fetch->commit));
    if (fetch->outcome == FETCH_OK) {
        attempt_splice(assessment, trial->plan->workshop->stores[SCOPE_CALL].objects,
                       &fetch->snapshot, trial->within);
        return true;
    }
    Ruling ruling =
        ruling_of(&assessment->arena,
                  fetch->outcome == FETCH_FAILED ? VERDICT_INTERNAL_ERROR : VERDICT_MISSING, "%s",
                  fetch->message);
    assessment_settle(assessment, &ruling);
    return true;
}

static bool finish(const Assessment *assessment, void *context, Error *error) {
    (void)error;
    ((Trial *)context)->result = json_incref(assessment->result);
    return true;
}

static bool find_format(const char **out, Call *call, Error *error) {
    static const char *const known[] = {"text", "json", "gradescope", "autolab", "junit", NULL};
    const char *name = call_value(call, &option_format);
    bool json = call_value(call, &option_json);
    *out = name ? name : json ? "json" : "text";
    return check_format(call, *out, known, error) &&
           (!json || string_equal(*out, "json") ||
            fail_input(error, "--json is --format json; give only one of them"));
}

static void print_result(const Call *call, const char *format, json_t *result) {
    if (!call_value(call, &option_show_hidden))
        result_hide(result);
    const ExportFormat *platform = platform_format(format);
    if (platform) {
        export_begin(stdout, platform, json_get_text(result, "task"));
        platform->add(stdout, result, 0);
        export_end(stdout, platform);
        return;
    }
    if (string_equal(format, "json")) {
        SCOPED(buf_dispose) Buf text = {0};
        json_write(&text, result, JSON_INDENT(2));
        puts(buf_text(&text));
        return;
    }
    Terminal terminal = terminal_of(stdout);
    feedback_write(&terminal, result);
}

static bool test_hand_in(Status *status, Call *call, const char *format, Error *error) {
    const Task *task;
    Trial trial = {.within = call_value(call, &option_pick),
                   .shows_output = call_value(call, &option_show_output)};
    if (!open_task(&task, call, true, error) || !select_runs(&trial.selected, call, task, error))
        return false;
    const char *location = find_given_path(call, task->course, call->operands.items[1]);
    if (!fs_exists(location) && !strchr(location, ':'))
        return fail_input(error,
                          "%s does not exist; give a file, a folder, an archive or a git URL",
                          text_shown(&call->arena, location));
    SCOPED(workshop_dispose) Workshop workshop = {0};
    if (!open_workshop(&workshop, call, task->course, (WorkshopOptions){.may_emulate = true},
                       error) ||
        !plan_make(&trial.plan, &workshop, task, error))
        return false;
    FetchRequest request = collect_request(&workshop, SCOPE_CALL, location);
    request.prefer_work_tree = true;
    trial.fetch = source_fetch(&call->arena, &request);
    bool done = queue_work_off(&workshop, &(Intake){1, prepare, finish, &trial}, NULL, error);
    SCOPED(json_dispose) json_t *result = trial.result;
    call->interruption = workshop.interruption;
    if (!done)
        return false;
    *status = result_has_failure(result)   ? STATUS_FAILURE
              : result_is_complete(result) ? STATUS_DONE
                                           : STATUS_INCOMPLETE;
    print_result(call, format, result);
    return true;
}

// A platform that gets no result records a zero, so it is told that the score is open.
static void print_fault(Call *call, const char *format) {
    Run whole = {.test = "grading", .label = "grading"};
    Task task = {.name = call->operands.items[0], .runs = {&whole, 1, 1}};
    Ruling ruling = ruling_of(&call->arena, VERDICT_INTERNAL_ERROR,
                              "the grader could not do its work; its error output says why");
    SCOPED(json_dispose) json_t *result = result_without_runs(&task, &ruling);
    print_result(call, format, result);
}

static bool run(Status *status, Call *call, Error *error) {
    const char *format;
    if (!find_format(&format, call, error))
        return false;
    bool done = test_hand_in(status, call, format, error);
    if (!done && platform_format(format))
        print_fault(call, format);
    return done;
}

const Command command_test = {
    .name = "test",
    .operands = "TASK SUBMISSION",
    .least = 2,
    .most = 2,
    .summary = "grade one hand-in and record nothing",
    .description =
        "Builds and runs one hand-in exactly as `grade` would, and says what is wrong with it.\n"
        "SUBMISSION is a file, a folder, a zip or tar archive, a notebook or a git URL.\n"
        "A folder is read as it is on disk, with what is not committed yet.",
    .examples = "pargrade test max-pooling answer.cpp\n"
                "pargrade test derivative ~/hw2 --visible\n"
                "pargrade -C ~/course test derivative hand-in.zip --json",
    .options = (const Option *const[]){&option_json, &option_format, &option_only, &option_visible,
                                       &option_pick, &option_show_output, &option_show_hidden,
                                       &option_emulate, &option_jobs, &option_no_shortcuts,
                                       &option_no_sandbox, NULL},
    .run = run,
};
