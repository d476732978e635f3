#include "app/export.h"

#include "app/class/column.h"
#include "app/class/naming.h"
#include "app/report/report.h"
#include "base/text.h"
#include "pages/report_folder.h"
#include "reports/hold_tally.h"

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
    const char *id;
    column->action->task = column->total ? NULL : column->tasks.items[0].task;
    if (!naming_find_id(&id, column->action, options->student, error) ||
        !class_find_member(&member, &column->class, id, error))
        return false;
    column->class.members.items[0] = *member;
    column->class.members.count = 1;
    return true;
}

static void notify_of_holds(const HoldTally *holds, const Column *column) {
    SCOPED(buf_dispose) Buf kinds = {0};
    for (HoldKind kind = 0; kind < HOLD_KIND_COUNT; kind++)
        if (holds->kinds[kind].students)
            buf_format(&kinds, "\n  %zu x %s: %s", holds->kinds[kind].students,
                       hold_kind_name(kind),
                       kind == HOLD_OUTDATED ? holds->kinds[kind].causes.items[0].text
                                             : hold_kind_summary(kind));
    if (holds->students)
        notify(column->action->notices,
               "%zu of %zu students have no score yet; `pargrade status%s%s` says what to do%s",
               holds->students, column->class.members.count, column->total ? "" : " ",
               column->total ? "" : column->name, buf_text(&kinds));
}

static bool export_all(HoldTally *holds, const Column *column, const ExportOptions *options,
                       const GradeSink *sink, Error *error) {
    sink->begin(sink->context);
    for (size_t i = 0; i < column->class.members.count; i++) {
        SCOPED(arena_dispose) Arena arena = {0};
        Grade grade;
        if (!column_grade(&grade, &arena, column, &column->class.members.items[i],
                          options->audience, error))
            return false;
        hold_tally_add(holds, &grade);
        sink->add(&grade, i, sink->context);
    }
    sink->end(sink->context);
    return true;
}

bool app_export(Ending *out, Caller *caller, const ExportOptions *options, const GradeSink *sink,
                Error *error) {
    ACTION(action, caller);
    SCOPED(column_dispose) Column column = {0};
    HoldTally holds = {.arena = action.arena};
    if (!column_open(&column, &action, options->task, error) ||
        !choose_students(&column, options, error) ||
        !export_all(&holds, &column, options, sink, error))
        return false;
    notify_of_holds(&holds, &column);
    *out = holds.students ? ENDED_INCOMPLETE : ENDED_WELL;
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
        notify(action.notices, "%zu of %zu students have no score yet; " REPORT_INDEX " says why",
               out->unsettled, out->students);
    return true;
}
