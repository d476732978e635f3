#include "cli/common.h"

#include "cli/created.h"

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

static bool run(Ending *ending, Call *call, Error *error) {
    *ending = ENDED_WELL;
    NewOptions options = {.task = call->operands.items[0],
                          .template = call_value(call, &option_template),
                          .bundled = call_value(call, &option_from),
                          .solution = call_value(call, &option_solution),
                          .ranks = call_values(call, &option_ranks),
                          .threads = call_values(call, &option_threads),
                          .input = call_value(call, &option_stdin),
                          .arguments = call_value(call, &option_args)};
    Created created;
    if (!check_options(call, error) || !read_run_options(&options.run, call, error) ||
        !app_new_task(&created, &call->caller, &options, error))
        return false;
    write_created(
        &created,
        arena_format(
            &call->arena,
            "%s verify %s\n%s record %s     # after a change to the reference or the tests",
            invocation(call), created.task, invocation(call), created.task));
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
        "prints is recorded as the expected table. Without marks, students write the whole "
        "program.",
    .examples = "pargrade new first-task\n"
                "pargrade new kernels --template cuda\n"
                "pargrade new pooling --from max-pooling\n"
                "pargrade new ring --solution ring.c --ranks 2,4 --stdin sample.txt",
    .options = (const Option *const[]){&option_template, &option_from, &option_solution,
                                       &option_ranks, &option_threads, &option_stdin, &option_args,
                                       &option_emulate, &option_no_sandbox, NULL},
    .run = run,
};
