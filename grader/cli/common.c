#include "cli/common.h"

#include "base/text.h"
#include "base/units.h"

#include <sys/stat.h>
#include <unistd.h>

enum { MAX_JOBS = 512 };

const Option option_jobs = {"--jobs", "-j", "N", "builds and runs at once (default: one a core)"};
const Option option_no_sandbox = {"--no-sandbox", NULL, NULL,
                                  "run without isolation; only for code that you trust"};
const Option option_no_shortcuts = {"--no-shortcuts", NULL, NULL,
                                    "build and launch in the plain, slower way"};
const Option option_emulate = {"--emulate", NULL, NULL,
                               "run CUDA on the CPU even if there is a GPU"};
const Option option_show_hidden = {"--show-hidden", NULL, NULL,
                                   "include the messages of hidden tests; not for students' eyes"};
const Option option_roster = {"--roster", NULL, "FILE",
                              "a CSV with id, name and repo, or a platform's; it is remembered"};
const Option option_executor = {"--executor", NULL, "NAME",
                                "where to build and run: local or slurm (default: course.yaml's)"};
const Choices executor_choices = {&option_executor, (const char *const[]){"local", "slurm", NULL}};

bool read_run_options(RunOptions *out, Call *call, Error *error) {
    const char *jobs = call_value(call, &option_jobs);
    int64_t count = 0;
    if (jobs && (!parse_integer(&count, jobs) || count < 1 || count > MAX_JOBS))
        return fail_input(error, "-j takes a number from 1 to %d, not \"%s\"", MAX_JOBS,
                          text_shown(&call->arena, jobs));
    *out = (RunOptions){(int)count, call_value(call, &option_no_sandbox),
                        call_value(call, &option_no_shortcuts), call_value(call, &option_emulate)};
    return true;
}

bool read_executor(ExecutorChoice *out, Call *call, Error *error) {
    const char *name = call_value(call, &option_executor);
    *out = string_equal(name, "local")   ? EXECUTOR_LOCAL
           : string_equal(name, "slurm") ? EXECUTOR_SLURM
                                         : EXECUTOR_OF_COURSE;
    return !name || *out != EXECUTOR_OF_COURSE ||
           fail_input(error, "--executor takes local or slurm, not \"%s\"",
                      text_shown(&call->arena, name));
}

static bool errors_join_output(void) {
    struct stat output, errors;
    return !isatty(STDERR_FILENO) && fstat(STDOUT_FILENO, &output) == 0 &&
           fstat(STDERR_FILENO, &errors) == 0 && output.st_dev == errors.st_dev &&
           output.st_ino == errors.st_ino;
}

Audience read_audience(const Call *call, const ExportFormat *format) {
    if (call_value(call, &option_show_hidden))
        return AUDIENCE_STAFF_WITH_HIDDEN;
    if (!format || !format->for_students)
        return AUDIENCE_STAFF;
    return errors_join_output() ? AUDIENCE_STUDENT_OVERHEARS : AUDIENCE_STUDENT;
}

bool check_format(Call *call, const char *name, const char *const *known, Error *error) {
    SCOPED(buf_dispose) Buf all = {0};
    for (size_t i = 0; known[i]; i++) {
        if (string_equal(known[i], name))
            return true;
        buf_format(&all, "%s%s", !i ? "" : known[i + 1] ? ", " : " or ", known[i]);
    }
    return fail_input(error, "unknown format \"%s\"; use %s", text_shown(&call->arena, name),
                      buf_text(&all));
}

void say(const char *format, ...) {
    SCOPED(buf_dispose) Buf text = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_format_list(&text, format, arguments);
    va_end(arguments);
    Terminal terminal = terminal_of(stdout);
    terminal_write_block(&terminal, "", buf_text(&text));
}

void print_json(json_t *value) {
    SCOPED(buf_dispose) Buf text = {0};
    json_write(&text, value, JSON_INDENT(2));
    json_decref(value);
    puts(buf_text(&text));
}
