#include "cli/graded.h"

#include "base/text.h"
#include "class/class.h"
#include "cli/class_summary.h"
#include "cli/file_list.h"
#include "store/history.h"
#include "store/releases.h"

static const Option option_files = {"--files", NULL, NULL,
                                    "also list the files that were found for each student"};

static bool write_everyones_files(Store *store, const GradedTask *graded, Error *error) {
    Terminal terminal = terminal_of(stdout);
    VEC_EACH (member, &graded->class.members) {
        SCOPED(json_dispose) json_t *result = NULL;
        SCOPED(string_dispose) char *heading = xformat("%s: ", member->id);
        if (!class_result(&result, store, graded->task, &graded->class, member, error) ||
            !write_file_list(&terminal, heading, store, result, error))
            return false;
    }
    return true;
}

static void write_dates(Arena *arena, const Course *course, const char *task) {
    const Schedule *schedule = course_schedule(course, task);
    if (schedule->due)
        printf("; due %s", course_format_time(arena, course, schedule->due));
    if (schedule->closes)
        printf("; closes %s", course_format_time(arena, course, schedule->closes));
    putchar('\n');
}

static bool write_task(Status *status, Arena *arena, Store *store, const GradedTask *graded,
                       Error *error) {
    const Task *task = graded->task;
    Terminal terminal = terminal_of(stdout);
    int64_t time, released;
    const char *user;
    if (!history_last_pass(&time, &user, arena, store, task->name, error) ||
        !releases_time(&released, store, task->name, NULL, error))
        return false;
    terminal_write(&terminal, TONE_HEADING, task->name);
    terminal_write(&terminal, TONE_PLAIN,
                   user ? arena_format(arena, ": graded %s by %s",
                                       course_format_time(arena, task->course, time), user)
                        : ": not graded");
    if (released)
        printf("; released %s", course_format_time(arena, task->course, released));
    write_dates(arena, task->course, task->name);
    return write_class_summary(status, SUMMARY_ALONE, store, task, &graded->class, error) &&
           remark_on_changed_policy(status, store, task, error);
}

static bool run(Status *status, Call *call, Error *error) {
    const Course *course;
    SCOPED(store_dispose) Store store = {0};
    GradedTasks graded = {0};
    if (!open_course(&course, call, false, error) ||
        !open_graded_tasks(&graded, &store, call, course, &call->operands, error))
        return false;
    *status = STATUS_DONE;
    Strings shown = {0};
    VEC_EACH (one, &graded) {
        fputs(shown.count ? "\n" : "", stdout);
        strings_add(&call->arena, &shown, one->task->name);
        if (!write_task(status, &call->arena, &store, one, error) ||
            (call_value(call, &option_files) && !write_everyones_files(&store, one, error)))
            return false;
    }
    if (!course->task_names.count)
        puts(NO_TASK_YET);
    const char *gap = shown.count ? "\n" : "";
    VEC_EACH (name, &course->task_names) {
        if (call->operands.count || strings_contain(&shown, *name))
            continue;
        printf("%s%s: not graded yet", gap, text_shown(&call->arena, *name));
        write_dates(&call->arena, course, *name);
        gap = "";
    }
    return true;
}

const Command command_status = {
    .name = "status",
    .operands = "[TASK...]",
    .most = SIZE_MAX,
    .summary = "say how far each task's grading is, and what needs attention",
    .description = "Sums up the stored results of each task, without fetching or running anything.",
    .examples = "pargrade status\n"
                "pargrade status derivative --files",
    .options = (const Option *const[]){&option_files, NULL},
    .run = run,
};
