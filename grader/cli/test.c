#include "cli/common.h"

#include "cli/test_output.h"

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
                                            "exit with 0 if all that could run here passed"};

static const Option option_only = {"--only", NULL, "TEST",
                                   "run this test and skip the others; may be repeated"};
static const Option option_visible = {"--visible", NULL, NULL, "skip the hidden tests"};
static const Option option_ranks = {"--ranks", "-n", "N", "only the runs on this many ranks"};
static const Option option_threads = {"--threads", NULL, "N", "only the runs on this many threads"};
static const Option option_gpus = {"--gpus", NULL, "N", "only the runs on this many GPUs"};
static const Option option_param = {"--param", NULL, "NAME=VALUE",
                                    "only the runs with this value; may be repeated"};

static bool read_format(TestOutput *out, Call *call, Error *error) {
    const char *given = call_value(call, &option_format);
    bool json = call_value(call, &option_json);
    const char *name = given ? given : json ? "json" : "text";
    *out = (TestOutput){.json = string_equal(name, "json"),
                        .keeps = call_value(call, &option_keep),
                        .repeats = call_value(call, &option_watch)};
    out->platform = out->json ? NULL : export_format_named(name);
    return check_format(call, name, formats, error) &&
           (!json || out->json ||
            fail_input(error, "--json is --format json; give only one of them"));
}

static TestOptions read_options(Call *call, const TestOutput *output) {
    size_t count = call->operands.count;
    return (TestOptions){
        .task = count == 2 ? call->operands.items[0] : NULL,
        .hand_in = count ? call->operands.items[count - 1] : NULL,
        .pick = call_value(call, &option_pick),
        .filter = {call_values(call, &option_only), call_values(call, &option_ranks),
                   call_values(call, &option_threads), call_values(call, &option_gpus),
                   call_values(call, &option_param), call_value(call, &option_visible)},
        .show_output = call_value(call, &option_show_output),
        .keep = output->keeps,
        .allow_skipped = call_value(call, &option_allow_skipped),
        .audience = read_audience(call, output->platform)};
}

static void begin_round(void *output) {
    if (!((const TestOutput *)output)->json)
        fputs(terminal_of(stdout).interactive ? "\033[H\033[2J" : "\n", stdout);
    fflush(stdout);
}

static void end_round(const Tested *tested, void *output) {
    write_tested(output, tested);
    fflush(stdout);
}

static bool test(Ending *ending, Call *call, TestOptions *options, TestOutput *output,
                 Error *error) {
    Tested tested;
    if (output->repeats && (output->platform || output->keeps))
        return fail_input(error, "--watch prints text or JSON, and keeps nothing; leave out %s",
                          output->platform ? "--format" : "--keep");
    if (!read_run_options(&options->run, call, error))
        return false;
    if (output->repeats)
        return app_test_on_save(&call->caller, options, &(TestSink){begin_round, end_round, output},
                                error);
    if (!app_test(&tested, &call->caller, options, error))
        return false;
    write_tested(output, &tested);
    *ending = tested.ending;
    return true;
}

static bool run(Ending *ending, Call *call, Error *error) {
    TestOutput output;
    if (!read_format(&output, call, error))
        return false;
    TestOptions options = read_options(call, &output);
    if (test(ending, call, &options, &output, error))
        return true;
    // The cause may quote tests.yaml.
    if (options.audience == AUDIENCE_STUDENT_OVERHEARS)
        error_set(error, error->kind,
                  "the cause is left out, because a student may read this; staff see it with "
                  "2>FILE or --show-hidden");
    if (output.platform)
        write_tested(&output, &(Tested){.grade = app_grade_for_fault(&call->arena, options.task)});
    return false;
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
    .options =
        (const Option *const[]){&option_json, &option_format, &option_watch, &option_keep,
                                &option_only, &option_ranks, &option_threads, &option_gpus,
                                &option_param, &option_visible, &option_allow_skipped, &option_pick,
                                &option_show_output, &option_show_hidden, &option_emulate,
                                &option_jobs, &option_no_shortcuts, &option_no_sandbox, NULL},
    .choices = &(const Choices){&option_format, formats},
    .run = run,
};
