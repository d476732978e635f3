#include "cli/common.h"

#include "base/text.h"
#include "cli/class_summary.h"

static const Option option_files = {"--files", NULL, NULL,
                                    "also list the files that were found for each student"};

static void write_dates(Arena *arena, const Course *course, const char *task) {
    const Schedule *schedule = course_schedule(course, task);
    if (schedule->due)
        printf("; due %s", course_format_time(arena, course, schedule->due));
    if (schedule->closes)
        printf("; closes %s", course_format_time(arena, course, schedule->closes));
    VEC_EACH (section, &schedule->policy.sections)
        if (section->due != schedule->due)
            printf("; section %s due %s", text_shown(arena, section->name),
                   course_format_time(arena, course, section->due));
    putchar('\n');
}

static void write_task(Ending *ending, Arena *arena, const Course *course,
                       const TaskStatus *status) {
    Terminal terminal = terminal_of(stdout);
    terminal_write(&terminal, TONE_HEADING, status->summary.task);
    terminal_write(&terminal, TONE_PLAIN,
                   arena_format(arena, ": graded %s by %s",
                                course_format_time(arena, course, status->graded),
                                status->graded_by));
    if (status->released)
        printf("; released %s", course_format_time(arena, course, status->released));
    write_dates(arena, course, status->summary.task);
    write_class_summary(ending, SUMMARY_ALONE, &status->summary);
    VEC_EACH (list, &status->file_lists)
        write_file_list(arena_format(arena, "%s: ", list->student), list);
}

static bool run(Ending *ending, Call *call, Error *error) {
    StatusOptions options = {call->operands, call_value(call, &option_files)};
    CourseStatus status;
    if (!app_status(&status, &call->caller, &options, error))
        return false;
    VEC_EACH (task, &status.graded) {
        fputs(task > status.graded.items ? "\n" : "", stdout);
        write_task(ending, &call->arena, status.course, task);
    }
    if (!status.course->task_names.count)
        puts(NO_TASK_YET);
    fputs(status.graded.count && status.not_graded.count ? "\n" : "", stdout);
    VEC_EACH (name, &status.not_graded) {
        printf("%s: not graded yet", text_shown(&call->arena, *name));
        write_dates(&call->arena, status.course, *name);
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
