#include "cli/common.h"

#include "author/line_diff.h"
#include "base/fs.h"
#include "base/text.h"
#include "trial/recording.h"

#include <sys/stat.h>
#include <unistd.h>

static const Option option_only = {"--only", NULL, "TEST",
                                   "only the files of this test; may be repeated"};
static const Option option_yes = {"--yes", "-y", NULL, "write without asking"};

static bool load_task(const Task **out, Call *call, Error *error) {
    const Course *loaded;
    if (!open_course(&loaded, call, false, error))
        return false;
    Course *course = arena_copy(&call->arena, loaded, sizeof *loaded);
    course->for_recording = true;
    if (!task_load(out, &call->arena, course, call->operands.items[0], error))
        return false;
    return (*out)->reference ||
           fail_input(error, "%s has no reference to record; put a solution in reference/%s/%s",
                      (*out)->name, (*out)->name, (*out)->submit.items[0].name);
}

static bool check_tests(Arena *arena, const Task *task, const Strings *only, Error *error) {
    Strings tests = {0};
    VEC_EACH (run, &task->runs)
        if (!strings_contain(&tests, run->test))
            strings_add(arena, &tests, run->test);
    SCOPED(buf_dispose) Buf list = {0};
    strings_join(&list, &tests, ", ");
    VEC_EACH (name, only)
        if (!strings_contain(&tests, *name))
            return fail_input(error, "%s has no test \"%s\"; it has %s", task->name,
                              text_shown(arena, *name), buf_text(&list));
    return true;
}

static bool is_to_write(const RecordedFile *file) {
    return file->state == RECORDED_NEW || file->state == RECORDED_CHANGED;
}

static void show_file(const Terminal *terminal, const RecordedFile *file) {
    static const char *const words[] = {"matches", "new", "differs", "skipped", "refused"};
    static const Tone tones[] = {TONE_GOOD, TONE_OPEN, TONE_OPEN, TONE_OPEN, TONE_BAD};
    SCOPED(buf_dispose) Buf text = {0};
    terminal_write_cell(terminal, tones[file->state], words[file->state], 7);
    buf_format(&text, "%s%s", file->name, file->emulated ? " (emulated)" : "");
    terminal_write_block(terminal, "", buf_text(&text));
    if (!is_to_write(file))
        return;
    buf_resize(&text, 0);
    line_diff_write(&text, file->before, file->after, file->is_table);
    VEC_EACH (warning, &file->warnings)
        buf_format(&text, "warning: %s\n", *warning);
    terminal_write_block(terminal, "    ", buf_text(&text));
}

static bool is_confirmed(const Call *call, size_t count) {
    char answer[16] = "";
    if (call_value(call, &option_yes))
        return true;
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO)) {
        printf("\nNothing was written. With --yes, %zu file%s would be.\n", count,
               text_plural(count));
        return false;
    }
    printf("\nWrite %zu file%s? [y/N] ", count, text_plural(count));
    fflush(stdout);
    if (fgets(answer, sizeof answer, stdin) && (answer[0] == 'y' || answer[0] == 'Y'))
        return true;
    puts("Nothing was written.");
    return false;
}

static bool write_files(const Recording *recording, Error *error) {
    mode_t mask = umask(0);
    umask(mask);
    VEC_EACH (file, &recording->files) {
        struct stat status;
        mode_t mode = stat(file->path, &status) == 0 ? status.st_mode & 0777 : 0666 & ~mask;
        if (is_to_write(file) && !fs_write(file->path, file->after, mode, error))
            return false;
    }
    return true;
}

static bool conclude(Status *status, Call *call, const Recording *recording, Error *error) {
    Terminal terminal = terminal_of(stdout);
    const char *objection = recording_objection(&call->arena, recording);
    size_t count =
        recording_count(recording, RECORDED_NEW) + recording_count(recording, RECORDED_CHANGED);
    VEC_EACH (file, &recording->files)
        show_file(&terminal, file);
    VEC_EACH (run, &recording->skipped)
        terminal_write_block(&terminal, "", arena_format(&call->arena, "not run: %s", *run));
    *status = STATUS_FAILURE;
    if (objection) {
        terminal_write_block(&terminal, "",
                             arena_format(&call->arena, "%s%s\nNothing was written.",
                                          recording->files.count ? "\n" : "", objection));
        return true;
    }
    if (count && !is_confirmed(call, count))
        return true;
    if (!write_files(recording, error))
        return false;
    if (count)
        printf("\nWrote %zu file%s.\n", count, text_plural(count));
    else
        puts(recording->files.count ? "\nNothing to write."
                                    : "Nothing to record: no `table` or `text` names a file.");
    *status = recording->skipped.count ? STATUS_INCOMPLETE : STATUS_DONE;
    return true;
}

static bool run(Status *status, Call *call, Error *error) {
    const Task *task;
    Strings only = call_values(call, &option_only);
    SCOPED(runner_dispose) Runner runner = {0};
    Plan *plan;
    Recording recording;
    bool made =
        load_task(&task, call, error) && check_tests(&call->arena, task, &only, error) &&
        open_runner(&runner, call, task->course, (RunnerOptions){.may_emulate = true}, error) &&
        plan_make(&plan, &runner, task, error) && recording_make(&recording, plan, &only, error);
    call->interruption = runner.interruption;
    return made && conclude(status, call, &recording, error);
}

const Command command_record = {
    .name = "record",
    .operands = "TASK",
    .least = 1,
    .most = 1,
    .summary = "write a task's expected tables from what its reference prints",
    .description =
        "Runs the reference twice, and shows how the files that tests.yaml names under `table`\n"
        "and `text` would change. On a terminal it then asks; elsewhere it writes only with\n"
        "--yes. A file that still matches is left alone, and one that is absent is made.\n"
        "Exits with 1 if something differs and was not written.",
    .examples = "pargrade record max-pooling\n"
                "pargrade record max-pooling --only pool --yes",
    .options = (const Option *const[]){&option_only, &option_yes, &option_emulate, &option_jobs,
                                       &option_no_sandbox, NULL},
    .run = run,
};
