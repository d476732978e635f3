// Holds and decisions on the site.
#include "app/site_triage.h"

#include "app/class/candidates.h"
#include "app/class/deciding.h"
#include "app/marking/pile.h"
#include "app/site/state.h"
#include "app/site_staff.h"
#include "course/dates.h"
#include "reports/terminal.h"
#include "store/decisions.h"
#include "store/history.h"

#define DECIDED_MEANWHILE                                                                          \
    "that has been decided meanwhile, or something else has; load the page again and look first"

static bool is_for_assistants(Deed deed) {
    return deed == DEED_ADJUST || deed == DEED_PICK || deed == DEED_UNDO;
}

// An assistant takes back only their own. A reusable deduction is no one student's.
bool staff_may_undo(const Person *person, const Decision *decision) {
    return !decision->undone && decision->kind != DECISION_UNDO &&
           decision->kind != DECISION_DEDUCTION &&
           (person->role == AS_INSTRUCTOR ||
            (string_equal(decision->user, person->id) &&
             (decision->kind == DECISION_ADJUSTMENT || decision->kind == DECISION_MARK)));
}

static bool read_stamp(const char **out, Visit *visit, const char *task, const char *student,
                       Error *error) {
    Decisions decisions;
    Pick pick;
    if (!decisions_of(&decisions, visit->arena, visit->store, task, student, error) ||
        !records_pick(&pick, visit->arena, visit->store, task, student, error))
        return false;
    *out = arena_format(visit->arena, "%zu-%lld", decisions.count, (long long)pick.number);
    return true;
}

static bool offer_pick(HeldStudent *held, Visit *visit, const GradedTask *graded,
                       const Grade *grade, Error *error) {
    const char *task = graded->task->name;
    bool may;
    return staff_may_act_for(&may, visit, task, held->member->id, error) &&
           (!may || (candidates_list(&held->candidates, visit->arena, graded, grade, error) &&
                     read_stamp(&held->stamp, visit, task, held->member->id, error)));
}

static bool add_holds(TaskHolds *out, Visit *visit, const GradedTask *graded, const Member *member,
                      Error *error) {
    SCOPED(arena_dispose) Arena scratch = {0};
    Arena *arena = visit->arena;
    Grade grade;
    if (!graded_grade(&grade, &scratch, graded, member, error))
        return false;
    for (HoldKind kind = 0; kind < HOLD_KIND_COUNT; kind++) {
        const Hold *hold = holds_find(&grade.holds, kind);
        if (!hold)
            continue;
        HeldStudent *held = VEC_ADD(arena, &out->kinds[kind]);
        *held = (HeldStudent){.member = member,
                              .cause = arena_strdup(arena, hold->text),
                              .way_out = hold->way_out ? arena_strdup(arena, hold->way_out) : "",
                              .figure = arena_format(arena, "%s / %s",
                                                     points_text(&scratch, grade.earned),
                                                     points_text(&scratch, grade.max_score))};
        if ((kind == HOLD_AMBIGUOUS || kind == HOLD_ANSWER || kind == HOLD_FOLDER) &&
            out->kinds[kind].count <= MOST_HELD_SHOWN &&
            !offer_pick(held, visit, graded, &grade, error))
            return false;
    }
    return true;
}

bool app_task_holds(TaskHolds *out, Visit *visit, const char *task, Error *error) {
    GradedTask graded;
    *out = (TaskHolds){0};
    if (!visit_named_task(&graded, visit, task, error))
        return false;
    VEC_EACH (member, &graded.class.members)
        if (!add_holds(out, visit, &graded, member, error))
            return false;
    return true;
}

bool app_student_file(StudentFile *out, Visit *visit, const char *task, const char *student,
                      Error *error) {
    GradedTask graded;
    Grade grade;
    Terms terms;
    Pick pick;
    Pile pile;
    bool may;
    *out = (StudentFile){.course = visit->shared->loaded.course};
    if (!visit_named_task(&graded, visit, task, error) ||
        !class_find_member(&out->member, &graded.class, student, error) ||
        !read_stamp(&out->stamp, visit, task, student, error) ||
        !graded_grade(&grade, visit->arena, &graded, out->member, error) ||
        !graded_terms(&terms, visit->arena, &graded, student, error) ||
        !records_pick(&pick, visit->arena, visit->store, task, student, error) ||
        !candidates_list(&out->candidates, visit->arena, &graded, &grade, error) ||
        !history_of(&out->history, visit->arena, visit->store, task, student, error) ||
        !staff_may_act_for(&may, visit, task, student, error) ||
        !pile_make(&pile, visit->arena, &graded, error))
        return false;
    out->marking_key =
        receipt_graded_snapshot(&grade.receipt) ? pile_key(&pile, out->member) : NULL;
    out->holds = grade.holds;
    out->picked = pick.path;
    out->due = terms.due;
    out->closes = terms.closes;
    for (Deed deed = 0; deed < DEED_COUNT; deed++)
        out->may[deed] = may && (visit->person.role == AS_INSTRUCTOR || is_for_assistants(deed));
    return true;
}

static bool check_undoing(Visit *visit, const SiteDecision *asked, Error *error) {
    Decisions decisions;
    if (!decisions_of(&decisions, visit->arena, visit->store, asked->options.task,
                      asked->options.students.items[0], error))
        return false;
    VEC_EACH (decision, &decisions)
        if (string_equal(asked->value,
                         arena_format(visit->arena, "%lld", (long long)decision->number)))
            return staff_may_undo(&visit->person, decision) ||
                   fail_forbidden(error, "you cannot take that decision back");
    return fail_not_found(error, "this student has no such decision");
}

// The commands' own messages would name their flags.
static bool check_value(const Visit *visit, const SiteDecision *asked, Error *error) {
    const char *value = asked->value;
    if (!value)
        return asked->deed == DEED_EXCUSE || asked->deed == DEED_PICK ||
               fail_input(error, "fill in every field");
    if (asked->deed == DEED_EXTEND && !span_parse(&(Span){0}, value))
        return date_parse(&(int64_t){0}, value, visit->shared->loaded.course->timezone, DAY_END,
                          error);
    return (asked->deed != DEED_ADJUST && asked->deed != DEED_SCORE) ||
           deciding_read_points(&(double){0}, "the field", value, error);
}

// The stamp keeps a form that is sent twice from adding points twice.
static bool check_one(Visit *visit, const SiteDecision *asked, Error *error) {
    const DecisionOptions *options = &asked->options;
    const char *stamp;
    if (options->students.count != 1)
        return fail_input(error, "name one student");
    return staff_require_student(visit, options->task, options->students.items[0], error) &&
           check_value(visit, asked, error) &&
           read_stamp(&stamp, visit, options->task, options->students.items[0], error) &&
           (string_equal(stamp, asked->stamp) || fail_input(error, DECIDED_MEANWHILE)) &&
           (asked->deed != DEED_UNDO || check_undoing(visit, asked, error));
}

// "All" means those whom the page showed.
static bool check_settlement(Visit *visit, const SiteDecision *asked, Error *error) {
    TaskHolds holds;
    HoldKind kind;
    if (!asked->value || !hold_kind_parse(&kind, asked->value) || hold_is_unfinished(kind))
        return fail_input(error, "the form names no kind of hold that can be settled");
    if (asked->options.students.count)
        return true;
    if (!asked->stamp)
        return fail_input(error, "tick the students whose figures you accept");
    return app_task_holds(&holds, visit, asked->options.task, error) &&
           (string_equal(asked->stamp,
                         arena_format(visit->arena, "%zu", holds.kinds[kind].count)) ||
            fail_input(error,
                       "other students have this hold now; load the page again and look first"));
}

static bool decide(Caller *caller, const SiteDecision *asked, Error *error) {
    const DecisionOptions *options = &asked->options;
    const char *value = asked->value, *work;
    Decided decided;
    bool is_span = value && span_parse(&(Span){0}, value);
    switch (asked->deed) {
    case DEED_EXTEND:
        return app_extend(&decided, caller, options, is_span ? NULL : value, is_span ? value : NULL,
                          error);
    case DEED_EXCUSE:
        return app_excuse(&decided, caller, options, error);
    case DEED_ADJUST:
        return app_adjust(&decided, caller, options, value, NULL, error);
    case DEED_SCORE:
        return app_adjust(&decided, caller, options, NULL, value, error);
    case DEED_REDATE:
        return app_redate(&decided, &work, caller, options, value, asked->detail, error);
    case DEED_PICK:
        return app_pick(caller, options, value, error);
    case DEED_UNDO:
        return app_undo(&decided, caller, options, &(Strings){&value, 1, 1}, error);
    default:
        return app_settle(&decided, caller, options, value, asked->detail, error);
    }
}

bool app_decide_on_site(Visit *visit, const SiteDecision *asked, Error *error) {
    Caller caller = visit_caller(visit);
    GradedTask graded;
    if (!visit_require(visit, is_for_assistants(asked->deed) ? AS_ASSISTANT : AS_INSTRUCTOR,
                       error) ||
        !visit_named_task(&graded, visit, asked->options.task, error) ||
        !visit_check_reason(asked->options.reason, error))
        return false;
    g_mutex_lock(&visit->site->deciding);
    bool done = (asked->deed == DEED_SETTLE ? check_settlement : check_one)(visit, asked, error) &&
                decide(&caller, asked, error);
    g_mutex_unlock(&visit->site->deciding);
    return done;
}
