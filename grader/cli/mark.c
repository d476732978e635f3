#include "cli/deciding.h"

#include "base/text.h"
#include "class/class.h"
#include "grades/price.h"
#include "grades/stored_policy.h"
#include "reports/export.h"
#include "roster/marks.h"

static const Option option_from = {"--from", NULL, "FILE",
                                   "a CSV with id, a column for each item, and perhaps why"};

typedef struct {
    Desk desk;
    Policy policy;
    Strings items;
    json_t *said;   // the points that this call gives, by hand-in and item
    bool is_repeat; // the mark that was checked last is among those already
} Marking;

static void marking_dispose(Marking *marking) {
    json_decref(marking->said);
    desk_dispose(&marking->desk);
}

static bool load_rubric(Marking *marking, Error *error) {
    Desk *desk = &marking->desk;
    const Task *task = desk->task;
    if (!policy_recall(&marking->policy, &desk->call->arena, &desk->store, task->course, task->name,
                       error))
        return false;
    VEC_EACH (item, &marking->policy.rubric)
        strings_add(&desk->call->arena, &marking->items, item->name);
    return marking->items.count ||
           fail_input(error,
                      "%s was graded without a rubric; give it one in course.yaml, such as "
                      "`rubric: {style: 2}`, and run `pargrade grade %s --no-fetch`",
                      task->name, task->name);
}

static bool terms_for(Terms *out, Arena *arena, Marking *marking, const Member *member,
                      Error *error) {
    const Task *task = marking->desk.task;
    *out = (Terms){arena,      &marking->desk.store, task->course,
                   task->name, member->id,           .policy = marking->policy};
    return terms_complete(out, error);
}

static bool write_sheet(Marking *marking, Error *error) {
    fputs("id,name", stdout);
    VEC_EACH (item, &marking->policy.rubric) {
        putchar(',');
        export_csv_text(stdout, arena_format(&marking->desk.call->arena, "%s (of %g)", item->name,
                                             item->points));
    }
    puts("," MARKS_REASON);
    VEC_EACH (member, &marking->desk.class.members) {
        SCOPED(arena_dispose) Arena arena = {0};
        Terms terms;
        if (!terms_for(&terms, &arena, marking, member, error))
            return false;
        export_csv_text(stdout, member->id);
        putchar(',');
        export_csv_text(stdout, member->name);
        VEC_EACH (item, &marking->policy.rubric) {
            double points;
            putchar(',');
            if (rubric_mark(&points, &terms, item))
                printf("%.10g", points);
        }
        puts(",");
    }
    return true;
}

static bool check_mark(Marking *marking, const Member *member, const SheetMark *mark,
                       Error *error) {
    const RubricItem *item = &marking->policy.rubric.items[mark->item];
    if (mark->points < 0 || mark->points > item->points)
        return fail_input(error, "%s gives from 0 to %g points, not %g", item->name, item->points,
                          mark->points);
    SCOPED(string_dispose)
    char *key = xformat("%zu %s %s", mark->item, member->team ? "team" : "id",
                        member->team ? member->team : member->id);
    if (json_object_get(marking->said, key) && json_get_number(marking->said, key) != mark->points)
        return fail_input(error, "an earlier row gives %s %g for %s; make the rows agree",
                          member->team ? "this team" : "this student",
                          json_get_number(marking->said, key), item->name);
    marking->is_repeat = json_object_get(marking->said, key);
    json_put_number(marking->said, key, mark->points);
    return true;
}

static bool queue_mark(Marking *marking, const Member *member, const SheetMark *mark,
                       Error *error) {
    Desk *desk = &marking->desk;
    Arena *arena = &desk->call->arena;
    const RubricItem *item = &marking->policy.rubric.items[mark->item];
    SCOPED(json_dispose) json_t *result = NULL;
    if (!class_result(&result, &desk->store, desk->task, &desk->class, member, error))
        return false;
    const char *snapshot = json_get_text(result, "snapshot");
    desk_queue(desk, (Decision){.student = member->id,
                                .reason = mark->reason,
                                .kind = DECISION_MARK,
                                .item = item->name,
                                .snapshot = snapshot ? arena_strdup(arena, snapshot) : NULL,
                                .points = mark->points});
    return true;
}

// A sheet is read in again as more of it is filled, so a cell that is as before says nothing.
static bool queue_if_changed(Marking *marking, const SheetMark *mark, Error *error) {
    Desk *desk = &marking->desk;
    SCOPED(arena_dispose) Arena arena = {0};
    const Member *member = member_named(&desk->class, mark->id);
    Terms terms;
    double points;
    if (!member && mark->id[0] == '\'')
        member = member_named(&desk->class, mark->id + 1);
    if ((!member && !find_member(&member, desk->call, &desk->class, mark->id, error)) ||
        !check_mark(marking, member, mark, error) ||
        !terms_for(&terms, &arena, marking, member, error))
        return false;
    if (marking->is_repeat ||
        (rubric_mark(&points, &terms, &marking->policy.rubric.items[mark->item]) &&
         points == mark->points))
        return true;
    if (!mark->reason && !call_value(desk->call, &option_why))
        return fail_input(error, "this mark has no reason; fill in the row's \"" MARKS_REASON
                                 "\", or give one for all such rows with --why TEXT");
    return queue_mark(marking, member, mark, error);
}

static bool queue_sheet(Marking *marking, const char *path, Error *error) {
    Call *call = marking->desk.call;
    SheetMarks marks = {0};
    Strings ignored = {0};
    if (!marks_read(&marks, &ignored, &call->arena,
                    find_given_path(call, marking->desk.task->course, path), &marking->items,
                    error))
        return false;
    VEC_EACH (heading, &ignored)
        remark("the column \"%s\" is no item of the rubric, and is not read", *heading);
    VEC_EACH (mark, &marks)
        if (!queue_if_changed(marking, mark, error))
            return fail_within(error, "%s", mark->place);
    if (!marking->desk.queued.count)
        puts("No mark is new.");
    return true;
}

static bool queue_operands(Marking *marking, Error *error) {
    Desk *desk = &marking->desk;
    Call *call = desk->call;
    const char *name = call->operands.items[2];
    const Member *member;
    SheetMark mark = {0};
    while (mark.item < marking->items.count && !string_equal(marking->items.items[mark.item], name))
        mark.item++;
    if (mark.item == marking->items.count) {
        SCOPED(buf_dispose) Buf known = {0};
        strings_join(&known, &marking->items, ", ");
        return fail_input(error, "the rubric that %s was graded with has no \"%s\"; it has %s",
                          desk->task->name, text_shown(&call->arena, name), buf_text(&known));
    }
    return find_member(&member, call, &desk->class, call->operands.items[1], error) &&
           desk_read_points(&mark.points, desk, "a mark", call->operands.items[3], error) &&
           check_mark(marking, member, &mark, error) && queue_mark(marking, member, &mark, error);
}

static bool run(Status *status, Call *call, Error *error) {
    SCOPED(marking_dispose) Marking marking = {.said = json_object()};
    const char *from = call_value(call, &option_from);
    size_t count = call->operands.count;
    if (count != 1 && (from || count != 4))
        return fail_input(error, "give either STUDENT ITEM POINTS or --from FILE");
    if (!desk_open(&marking.desk, call, true, error) || !load_rubric(&marking, error))
        return false;
    if (count == 1 && !from)
        return write_sheet(&marking, error);
    return (from ? queue_sheet(&marking, from, error) : queue_operands(&marking, error)) &&
           desk_record(status, &marking.desk, error);
}

const Command command_mark = {
    .name = "mark",
    .operands = "TASK [STUDENT ITEM POINTS]",
    .least = 1,
    .most = 4,
    .summary = "give points for the items of a task's rubric",
    .description = "A score is open until every item has a mark. A mark holds for the whole team,\n"
                   "and they can read its reason. With only a TASK, writes a sheet to fill in.",
    .examples = "pargrade mark derivative 00123 style 1.5 --why 'one long function'\n"
                "pargrade mark derivative > marks.csv\n"
                "pargrade mark derivative --from marks.csv --why 'as in the marking guide'",
    .options = (const Option *const[]){&option_from, &option_why, &option_who, NULL},
    .run = run,
};
