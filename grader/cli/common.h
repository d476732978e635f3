// What several commands share. Private to this folder.
#ifndef CLI_COMMON_H
#define CLI_COMMON_H

#include "assess/queue.h"
#include "cli/command.h"
#include "course/task.h"
#include "reports/progress.h"
#include "store/records.h"

extern const Option option_jobs, option_no_sandbox, option_no_shortcuts, option_emulate,
    option_show_hidden;

// What a command that goes over all tasks says where there is none.
#define NO_TASK_YET "this course has no task yet; make one with `pargrade new TASK`"

// With `or_library`, the bundled tasks stand in where there is no course.
bool open_course(const Course **out, Call *call, bool or_library, Error *error);
// The task that the first operand names.
bool open_task(const Task **out, Call *call, bool or_library, Error *error);
// Reads the options that say how to work. `options` brings the command's own choices.
bool open_runner(Runner *out, Call *call, const Course *course, RunnerOptions options,
                 Error *error);

// A path as the user gave it, which is tried in the current folder and then in the course's.
const char *find_given_path(Call *call, const Course *course, const char *path);
ProgressSink progress_sink(ProgressLine *line);
// A remark on standard error.
void remark(const char *format, ...) PRINTF_LIKE(1, 2);
// "2 students: TEXT:", and then all of them; nothing if there are none.
void remark_on_students(const char *text, const Strings *students);

#endif
