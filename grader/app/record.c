// Writes a task's expected tables from what its reference prints.
#include "app/author.h"

#include "app/test_subject.h"
#include "author/line_diff.h"
#include "base/fs.h"
#include "trial/recording.h"

#include <sys/stat.h>

static bool load_task(Action *action, const char *name, Error *error) {
    if (!action_open_course(action, OWN_COURSE, error))
        return false;
    Course *course = arena_copy(action->arena, action->course, sizeof *course);
    course->for_recording = true;
    action->course = course;
    if (!task_load(&action->task, action->arena, course, name, error))
        return false;
    const Task *task = action->task;
    action_close_secrets(action, task);
    return task->reference ||
           fail_input(error, "%s has no reference to record; put a solution in reference/%s/%s",
                      task->name, task->name, task->submit.items[0].name);
}

static ExpectedFile describe_file(Arena *arena, const RecordedFile *file) {
    static const ExpectedState states[] = {[RECORDED_SAME] = EXPECTED_MATCHES,
                                           [RECORDED_NEW] = EXPECTED_NEW,
                                           [RECORDED_CHANGED] = EXPECTED_DIFFERS,
                                           [RECORDED_SKIPPED] = EXPECTED_SKIPPED,
                                           [RECORDED_REFUSED] = EXPECTED_REFUSED};
    ExpectedFile expected = {file->name, file->path,     states[file->state], file->emulated,
                             NULL,       file->warnings, file->after};
    if (file->state == RECORDED_NEW || file->state == RECORDED_CHANGED) {
        Buf changes = {0};
        line_diff_write(&changes, file->before, file->after, file->is_table, USUAL_DIFF_LINES);
        expected.changes = buf_finish(&changes, arena);
    }
    return expected;
}

bool app_record(Recorded *out, Caller *caller, const RecordOptions *options, Error *error) {
    ACTION(action, caller);
    Plan *plan;
    Recording recording;
    if (!load_task(&action, options->task, error) ||
        !check_test_names(&action, &options->only, "it has", error) ||
        !action_open_trial_runner(&action, &options->run, error) ||
        !plan_make(&plan, &action.runner, action.task, error) ||
        !recording_make(&recording, plan, &options->only, error))
        return false;
    *out = (Recorded){.to_write = recording_count(&recording, RECORDED_NEW) +
                                  recording_count(&recording, RECORDED_CHANGED),
                      .skipped = recording.skipped,
                      .objection = recording_objection(action.arena, &recording)};
    VEC_EACH (file, &recording.files)
        *VEC_ADD(action.arena, &out->files) = describe_file(action.arena, file);
    return true;
}

bool app_write_recorded(const Recorded *recorded, Error *error) {
    mode_t mask = umask(0);
    umask(mask);
    VEC_EACH (file, &recorded->files) {
        struct stat status;
        mode_t mode = stat(file->path, &status) == 0 ? status.st_mode & 0777 : 0666 & ~mask;
        if (file->changes && !fs_write(file->path, file->content, mode, error))
            return false;
    }
    return true;
}
