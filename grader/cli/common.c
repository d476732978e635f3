#include "cli/common.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "base/units.h"
#include "cli/arguments.h"
#include "course/kit.h"
#include "sandbox/sandbox.h"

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

void remark(const char *format, ...) {
    SCOPED(buf_dispose) Buf text = {0};
    buf_add_text(&text, "pargrade: ");
    va_list arguments;
    va_start(arguments, format);
    buf_format_list(&text, format, arguments);
    va_end(arguments);
    Terminal terminal = terminal_of(stderr);
    terminal_write_block(&terminal, "", buf_text(&text));
}

void remark_on_students(const char *text, const Strings *students) {
    SCOPED(buf_dispose) Buf list = {0};
    strings_join(&list, students, "; ");
    if (students->count)
        remark("%zu student%s: %s:\n  %s", students->count, text_plural(students->count), text,
               buf_text(&list));
}

bool open_course(const Course **out, Call *call, bool or_library, Error *error) {
    const char *folder = call_value(call, &option_course);
    const char *kit = folder ? folder : kit_find_above(&call->arena);
    if (or_library && kit && kit_is_at(kit))
        folder = path_join(&call->arena, kit, KIT_COURSE);
    if (!folder && or_library && !course_is_at_hand()) {
        folder = path_of_library(&call->arena);
        remark("no course here or above, so the bundled tasks are used; -C COURSE names another");
    }
    return course_load(out, &call->arena, folder, error);
}

bool open_task(const Task **out, Call *call, bool or_library, Error *error) {
    const Course *course;
    return open_course(&course, call, or_library, error) &&
           task_load(out, &call->arena, course, call->operands.items[0], error);
}

bool open_runner(Runner *out, Call *call, const Course *course, RunnerOptions options,
                 Error *error) {
    Arena *arena = &call->arena;
    const char *jobs = call_value(call, &option_jobs);
    int64_t count = 0;
    if (jobs && (!parse_integer(&count, jobs) || count < 1 || count > MAX_JOBS))
        return fail_input(error, "-j takes a number from 1 to %d, not \"%s\"", MAX_JOBS,
                          text_shown(arena, jobs));
    options.jobs = (int)count;
    options.unsandboxed = call_value(call, &option_no_sandbox);
    options.no_shortcuts = call_value(call, &option_no_shortcuts);
    options.must_emulate = call_value(call, &option_emulate);
    options.course_is_ours =
        !options.keeps_grades &&
        (kit_around(arena, course) ||
         string_equal(course->root, path_resolve(arena, path_of_library(arena))));
    if (options.unsandboxed)
        remark("--no-sandbox: hand-ins are built and run %s",
               sandbox_changes_users() ? "as other users, with your network"
                                       : "with all your rights");
    return runner_open(out, course, &options, error);
}

const char *find_given_path(Call *call, const Course *course, const char *path) {
    const char *in_course = path_join(&call->arena, course->root, path);
    return !fs_exists(path) && call_value(call, &option_course) && fs_exists(in_course) ? in_course
                                                                                        : path;
}

static void show_progress(const Progress *progress, void *line) {
    progress_line_update(line, progress->done, progress->total, progress->jobs > 0);
}

ProgressSink progress_sink(ProgressLine *line) {
    return (ProgressSink){show_progress, line};
}
