// Marks for the items of a rubric.
#include "app/marking/commenting.h"

#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "grades/price.h"
#include "roster/marks.h"
#include "store/decisions.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    Deciding deciding;
    const Policy *policy;
    Strings items;
    const char *path;   // of the sheet, resolved
    Map said;           // by hand-in and item: the place among `points`, from 1
    VEC(double) points; // that this call gives
} Marking;

static void marking_dispose(Marking *marking) {
    map_dispose(&marking->said);
}

static bool read_rubric(Marking *out, Error *error) {
    const Action *action = out->deciding.action;
    out->policy = &out->deciding.graded.policy;
    VEC_EACH (item, &out->policy->rubric)
        strings_add(action->arena, &out->items, item->name);
    return out->items.count ||
           fail_input(error,
                      "%s was graded without a rubric; give it one in course.yaml, such as "
                      "`rubric: {style: 2}`, and run `pargrade grade %s --no-fetch`",
                      action->task->name, action->task->name);
}

static bool open_marking(Marking *out, Action *action, const DecisionOptions *options,
                         Error *error) {
    return deciding_open(&out->deciding, action, options, error) && read_rubric(out, error);
}

// By item; NAN where there is none.
static bool read_marks(double **out, const Marking *marking, const Member *member, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Terms terms;
    *out = arena_alloc(marking->deciding.action->arena, marking->items.count * sizeof **out);
    if (!graded_terms(&terms, &arena, &marking->deciding.graded, member->id, error))
        return false;
    for (size_t i = 0; i < marking->items.count; i++)
        if (!rubric_mark(&(*out)[i], &terms, &marking->policy->rubric.items[i]))
            (*out)[i] = NAN;
    return true;
}

bool app_marking_sheet(MarkingSheet *out, Caller *caller, const char *task, Error *error) {
    ACTION(action, caller);
    SCOPED(marking_dispose) Marking marking = {0};
    DecisionOptions options = {.task = task};
    Decisions all;
    if (!open_marking(&marking, &action, &options, error) ||
        !decisions_of(&all, action.arena, &action.store, action.task->name, NULL, error))
        return false;
    *out = (MarkingSheet){.policy = *marking.policy,
                          .reason_heading = MARKS_REASON,
                          .stamp_heading = MARKS_STAMP,
                          .stamp = arena_format(action.arena, MARKS_STAMP_START "%" PRId64,
                                                all.count ? all.items[all.count - 1].number : 0)};
    VEC_EACH (member, &marking.deciding.graded.class.members) {
        MarkingRow *row = VEC_ADD(action.arena, &out->rows);
        *row = (MarkingRow){member->id, member->name, NULL};
        if (!read_marks(&row->points, &marking, member, error))
            return false;
    }
    return true;
}

// `*is_repeat`: this call has given the same mark already.
static bool check_mark(bool *is_repeat, Marking *marking, const Member *member,
                       const SheetMark *mark, Error *error) {
    const RubricItem *item = &marking->policy->rubric.items[mark->item];
    if (mark->points > item->points && mark->joined)
        return fail_input(error, "%s gives from 0 to %g points, not %g; " MARKS_SPLIT, item->name,
                          item->points, mark->points, mark->joined);
    if (mark->points < 0 || mark->points > item->points)
        return fail_input(error, "%s gives from 0 to %g points, not %g", item->name, item->points,
                          mark->points);
    SCOPED(string_dispose)
    char *key = xformat("%zu %s %s", mark->item, member->team ? "team" : "id",
                        member->team ? member->team : member->id);
    size_t place = map_get(&marking->said, key);
    if (place && marking->points.items[place - 1] != mark->points)
        return fail_input(error, "an earlier row gives %s %g for %s; make the rows agree",
                          member->team ? "this team" : "this student",
                          marking->points.items[place - 1], item->name);
    *is_repeat = place > 0;
    *VEC_ADD(marking->deciding.action->arena, &marking->points) = mark->points;
    map_put(&marking->said, key, marking->points.count);
    return true;
}

// Copies of one sheet share their stamp, so the path tells them apart.
static const char *sheet_of(const Marking *marking, const SheetMark *mark) {
    return marking->path ? arena_format(marking->deciding.action->arena, "%" PRId64 " %s",
                                        mark->stamp, marking->path)
                         : NULL;
}

static bool queue_mark(Marking *marking, const Member *member, const SheetMark *mark,
                       Error *error) {
    Deciding *deciding = &marking->deciding;
    Grade grade;
    if (!graded_grade(&grade, deciding->action->arena, &deciding->graded, member, error))
        return false;
    deciding_queue(deciding, (Decision){.student = member->id,
                                        .reason = mark->reason,
                                        .kind = DECISION_MARK,
                                        .item = marking->items.items[mark->item],
                                        .snapshot = grade.receipt.snapshot,
                                        .fixed = sheet_of(marking, mark),
                                        .points = mark->points});
    return true;
}

// One item's marks for one hand-in.
typedef struct {
    const Decision *in_force, *last; // `last` may be an undoing
    bool had_points;                 // one of them gave what the sheet gives
} MarkHistory;

static MarkHistory history_of(const Decisions *decisions, const char *item, double points) {
    MarkHistory history = {0};
    VEC_EACH (mark, decisions) {
        if (mark->kind != DECISION_MARK || !string_equal(mark->item, item))
            continue;
        history.had_points = history.had_points || mark->points == points;
        history.in_force = mark->undone ? history.in_force : mark;
        VEC_EACH (other, decisions)
            if ((other == mark || other->undoes == mark->number) &&
                (!history.last || other > history.last))
                history.last = other;
    }
    return history;
}

// A cell replaces only a mark that its sheet has shown or has given itself.
static bool check_conflict(const Marking *marking, const Member *member, const SheetMark *mark,
                           Error *error) {
    Action *action = marking->deciding.action;
    Arena *arena = action->arena;
    const char *task = action->task->name, *item = marking->items.items[mark->item];
    Decisions decisions;
    if (!decisions_of(&decisions, arena, &action->store, task, member->id, error))
        return false;
    MarkHistory history = history_of(&decisions, item, mark->points);
    const Decision *last = history.last, *now = history.in_force;
    bool may_replace = !now || now->number <= mark->stamp ||
                       (string_equal(now->fixed, sheet_of(marking, mark)) &&
                        string_equal(now->user, action_actor(action)));
    if (!last || last->number <= mark->stamp || (may_replace && !history.had_points))
        return true;
    return fail_input(
        error,
        "this row gives %s %g for %s, but %s %s on %s (decision %" PRId64 "), which this sheet may "
        "not know of. Nothing was recorded. Empty the cell to leave it so, or change the mark in a "
        "new sheet from `pargrade mark %s`",
        text_shown(arena, member->id), mark->points, item, text_shown(arena, last->user),
        !now ? "took the mark back"
             : arena_format(arena, "%s %g", last == now ? "gave" : "took a mark back and left",
                            now->points),
        course_format_time(arena, action->course, last->time), last->number, task);
}

// A sheet is read in again as more of it is filled, so a cell that is as before says nothing.
static bool queue_if_changed(Marking *marking, const SheetMark *mark, Error *error) {
    const Class *class = &marking->deciding.graded.class;
    const Member *member = class_member(class, mark->id);
    double *points;
    bool is_repeat;
    if (!member && mark->id[0] == '\'')
        member = class_member(class, mark->id + 1);
    if ((!member && !class_find_member(&member, class, mark->id, error)) ||
        !check_mark(&is_repeat, marking, member, mark, error) ||
        !read_marks(&points, marking, member, error))
        return false;
    if (is_repeat || points[mark->item] == mark->points)
        return true;
    if (!check_conflict(marking, member, mark, error))
        return false;
    if (!mark->reason && !marking->deciding.options->reason)
        return fail_input(error, "this mark has no reason; fill in the row's \"" MARKS_REASON
                                 "\", or give one for all such rows with --why TEXT");
    return queue_mark(marking, member, mark, error);
}

bool app_mark_from_sheet(Decided *out, Caller *caller, const DecisionOptions *options,
                         const char *path, Error *error) {
    ACTION(action, caller);
    SCOPED(marking_dispose) Marking marking = {0};
    SheetMarks marks = {0};
    Strings ignored = {0};
    if (!open_marking(&marking, &action, options, error) ||
        !marks_read(&marks, &ignored, action.arena, action_find_path(&action, path), &marking.items,
                    error))
        return false;
    marking.path = path_resolve(action.arena, action_find_path(&action, path));
    VEC_EACH (heading, &ignored)
        notify(action.notices, "the column \"%s\" is no item of the rubric, and is not read",
               *heading);
    VEC_EACH (mark, &marks)
        if (!queue_if_changed(&marking, mark, error))
            return fail_within(error, "%s", mark->place);
    return deciding_record(out, &marking.deciding, error);
}

static bool find_item(size_t *out, const Marking *marking, const char *name, Error *error) {
    const Action *action = marking->deciding.action;
    SCOPED(buf_dispose) Buf known = {0};
    for (*out = 0; *out < marking->items.count; ++*out)
        if (string_equal(marking->items.items[*out], name))
            return true;
    strings_join(&known, &marking->items, ", ");
    return fail_not_found(error, "the rubric that %s was graded with has no \"%s\"; it has %s",
                          action->task->name, text_shown(action->arena, name), buf_text(&known));
}

bool app_mark(Decided *out, Caller *caller, const DecisionOptions *options, const char *item,
              const char *points, Error *error) {
    ACTION(action, caller);
    SCOPED(marking_dispose) Marking marking = {0};
    const Member *member;
    SheetMark mark = {0};
    bool is_repeat;
    return open_marking(&marking, &action, options, error) &&
           find_item(&mark.item, &marking, item, error) &&
           class_find_member(&member, &marking.deciding.graded.class,
                             marking.deciding.options->students.items[0], error) &&
           deciding_read_points(&mark.points, "a mark", points, error) &&
           check_mark(&is_repeat, &marking, member, &mark, error) &&
           queue_mark(&marking, member, &mark, error) &&
           deciding_record(out, &marking.deciding, error);
}

static bool is_as_given(const Decision *decision, const SheetMark *mark) {
    return decision && decision->points == mark->points &&
           string_equal(decision->reason, mark->reason);
}

// A field that is as the form had it says nothing, unless that mark was for other work.
static bool queue_from_form(Marking *marking, const Member *member, const Receipt *receipt,
                            const GivenMark *given, Error *error) {
    Arena *arena = marking->deciding.action->arena;
    const GradedTask *graded = &marking->deciding.graded;
    bool has_remark = given->remark && bytes_trim(bytes_of(given->remark)).size, is_repeat;
    SheetMark mark = {.reason = has_remark ? given->remark : NO_REMARK};
    const Decision *shown = NULL, *now = NULL;
    Decisions decisions;
    if (!find_item(&mark.item, marking, given->item, error) ||
        !deciding_read_points(&mark.points, given->item, given->points, error) ||
        !decisions_of(&decisions, arena, graded->store, graded->task->name, member->id, error))
        return false;
    VEC_EACH (decision, &decisions) {
        if (decision->kind != DECISION_MARK || !string_equal(decision->item, given->item))
            continue;
        shown = decision->number == number_in(given->shown) ? decision : shown;
        now = decision->undone ? now : decision;
    }
    bool is_for_other_work =
        now && now->snapshot && !string_equal(now->snapshot, receipt->snapshot);
    if ((is_as_given(now, &mark) && !is_for_other_work) ||
        (now != shown && is_as_given(shown, &mark)))
        return true;
    if (now != shown)
        return fail_input(
            error,
            "%s since this page was opened, so nothing was saved; save again to "
            "replace that with yours",
            now ? arena_format(arena, "%s has given %s %g", now->user, given->item, now->points)
                : arena_format(arena, "the mark for %s was taken back", given->item));
    return check_mark(&is_repeat, marking, member, &mark, error) &&
           queue_mark(marking, member, &mark, error);
}

bool mark_from_form(Decided *out, const Deciding *deciding, const Member *member,
                    const char *version, const GivenMarks *marks, Error *error) {
    SCOPED(marking_dispose) Marking marking = {.deciding = *deciding};
    Grade grade;
    if (!read_rubric(&marking, error) ||
        !graded_grade(&grade, deciding->action->arena, &deciding->graded, member, error) ||
        !check_version(&grade.receipt, version, error))
        return false;
    VEC_EACH (given, marks) {
        if (!given->points && given->remark)
            return fail_input(error, "the remark on %s needs its points", given->item);
        if (given->points && !queue_from_form(&marking, member, &grade.receipt, given, error))
            return false;
    }
    return deciding_record(out, &marking.deciding, error);
}
