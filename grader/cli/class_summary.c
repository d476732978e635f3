#include "cli/class_summary.h"

#include "class/class.h"
#include "cli/graded.h"
#include "reports/class_table.h"
#include "store/decisions.h"

// Extensions are given before there is a roster to check their ids against.
static bool remark_on_stray_extensions(Store *store, const Task *task, const Class *class,
                                       Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Decisions decisions;
    Strings strays = {0};
    if (!decisions_of(&decisions, &arena, store, task->name, NULL, error))
        return false;
    VEC_EACH (decision, &decisions)
        if (decision->kind == DECISION_EXTENSION && !decision->undone &&
            !member_named(class, decision->student))
            strings_add(&arena, &strays, decision->student);
    remark_on_students("given an extension, but not in the roster", &strays);
    return true;
}

static bool tabulate(ClassTable *table, Store *store, const Task *task, const Class *class,
                     Error *error) {
    VEC_EACH (member, &class->members) {
        SCOPED(json_dispose) json_t *result = NULL;
        if (!class_result(&result, store, task, class, member, error))
            return false;
        class_table_add(table, result);
    }
    return true;
}

static const char LATE_FIRST_COLLECTION[] =
    "\nThe first collection came after the due time, so nothing shows what was on time.\n"
    "Lateness goes by when pargrade first saw the work, as a commit's date can be forged.\n"
    "  - Move \"due\" in course.yaml to after that collection, or\n"
    "  - trust the commits' dates this once: give the task `late: {by: commit}`, or\n"
    "  - date each hand-in from the host's log with `pargrade redate`.\n"
    "Next time, start `pargrade watch` before the due time.\n";

bool write_class_summary(Status *status, SummaryKind kind, Store *store, const Task *task,
                         const Class *class, Error *error) {
    SCOPED(class_table_dispose) ClassTable table = {0};
    Terminal terminal = terminal_of(stdout);
    int64_t first;
    if (!remark_on_stray_extensions(store, task, class, error) ||
        !tabulate(&table, store, task, class, error) ||
        !records_first_collection(&first, store, task->name, error))
        return false;
    if (kind == SUMMARY_UNDER_TABLE)
        class_table_write(&terminal, &table, task->name);
    else
        class_table_write_summary(&terminal, &table, task->name);
    if (table.late_by_sight && first > course_schedule(task->course, task->name)->due)
        terminal_write(&terminal, TONE_OPEN, LATE_FIRST_COLLECTION);
    if (!class_table_is_settled(&table))
        *status = STATUS_INCOMPLETE;
    return true;
}
