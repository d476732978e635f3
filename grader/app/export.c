#include "app/export.h"

#include "app/class/column.h"
#include "app/report/report.h"
#include "base/text.h"
#include "pages/report_folder.h"

static bool choose_students(Column *column, const ExportOptions *options, Error *error) {
    const ExportFormat *format = options->format;
    const Member *member;
    if (column->total && !format->takes_totals)
        return fail_input(error,
                          "%s holds one task's runs; a total goes into csv, json, canvas or moodle",
                          format->name);
    if (!options->student)
        return !format->one_student ||
               fail_input(error, "%s holds one student's result; choose with --student ID",
                          format->name);
    if (!class_find_member(&member, &column->class, options->student, error))
        return false;
    column->class.members.items[0] = *member;
    column->class.members.count = 1;
    return true;
}

typedef struct {
    size_t incomplete, outdated, provisional, stale;
} Unfinished;

static void notify_of_unfinished(const Unfinished *unfinished, const Column *column) {
    const Notices *notices = column->action->notices;
    const char *task = column->total ? "TASK" : column->name;
    if (unfinished->incomplete)
        notify(notices, "%zu of %zu students have no score yet; %s says why",
               unfinished->incomplete, column->class.members.count,
               column->total ? "the message"
                             : arena_format(column->action->arena, "`pargrade grade %s`", task));
    if (unfinished->outdated)
        notify(notices,
               "%zu result%s may be out of date, because the last `grade` did not finish, or new "
               "work, a pick or a decision came after it; run `pargrade grade %s`",
               unfinished->outdated, text_plural(unfinished->outdated), task);
    if (unfinished->stale)
        notify(notices, "%zu score%s may be of older work, because the last fetch failed",
               unfinished->stale, text_plural(unfinished->stale));
    if (unfinished->provisional)
        notify(notices,
               "%zu score%s may be too high, because it is not known when the work came; `pargrade "
               "status` says whose, and `pargrade redate` settles it",
               unfinished->provisional, text_plural(unfinished->provisional));
}

static bool export_all(Unfinished *unfinished, const Column *column, const ExportOptions *options,
                       const GradeSink *sink, Error *error) {
    sink->begin(sink->context);
    for (size_t i = 0; i < column->class.members.count; i++) {
        SCOPED(arena_dispose) Arena arena = {0};
        Grade grade;
        if (!column_grade(&grade, &arena, column, &column->class.members.items[i],
                          options->audience, error))
            return false;
        unfinished->incomplete += !grade.complete;
        unfinished->outdated += grade.outdated;
        unfinished->stale += grade.stale;
        unfinished->provisional += grade.provisional;
        sink->add(&grade, i, sink->context);
    }
    sink->end(sink->context);
    return true;
}

bool app_export(Ending *out, Caller *caller, const ExportOptions *options, const GradeSink *sink,
                Error *error) {
    ACTION(action, caller);
    SCOPED(column_dispose) Column column = {0};
    Unfinished unfinished = {0};
    if (!column_open(&column, &action, options->task, error) ||
        !choose_students(&column, options, error) ||
        !export_all(&unfinished, &column, options, sink, error))
        return false;
    notify_of_unfinished(&unfinished, &column);
    *out = unfinished.incomplete || unfinished.outdated || unfinished.provisional ||
                   column.policy_changed
               ? ENDED_INCOMPLETE
               : ENDED_WELL;
    return true;
}

bool app_report(ReportOutcome *out, Caller *caller, const char *task, const char *folder,
                Error *error) {
    ACTION(action, caller);
    GradedTask graded;
    if (!graded_task_open(&graded, &action, task, error) ||
        !report_write(out, action.arena, &graded, folder, error))
        return false;
    if (out->unsettled)
        notify(action.notices,
               "%zu of %zu students have no score yet, or one that may still change; " REPORT_INDEX
               " says why",
               out->unsettled, out->students);
    return true;
}
