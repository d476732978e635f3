// Accepts figures that are held.
#include "app/class/deciding.h"

#include "base/text.h"

static bool read_kind(HoldKind *out, Arena *arena, const char *name, const char *task,
                      Error *error) {
    if (name && hold_kind_parse(out, name))
        return !hold_is_unfinished(*out) ||
               fail_input(error,
                          "a figure that is %s is not finished, so it cannot be accepted; %s, or "
                          "set the score with `pargrade adjust --score`",
                          name, hold_way_out(arena, *out, task, NULL));
    Buf known = {0};
    for (HoldKind kind = 0; kind < HOLD_KIND_COUNT; kind++)
        if (!hold_is_unfinished(kind))
            buf_format(&known, "%s%s", known.size ? ", " : "", hold_kind_name(kind));
    return fail_input(error,
                      "--kind takes the kind of hold that `pargrade status %s` names, one of: %s",
                      task, buf_finish(&known, arena));
}

static bool check_by(HoldKind kind, const char *by, Error *error) {
    if (by && kind != HOLD_LATENESS)
        return fail_input(error, "--by goes only with --kind lateness");
    return !by || string_equal(by, dated_by_name(DATED_BY_COMMIT)) ||
           string_equal(by, dated_by_name(DATED_BY_SIGHT)) ||
           fail_input(error, "--by takes commit or seen");
}

// A team hands in once, so a doubt about its work is settled for all of it.
static bool is_meant(const Deciding *deciding, const Member *member, HoldKind kind) {
    const Strings *named = &deciding->options->students;
    VEC_EACH (id, named)
        if (string_equal(*id, member->id) ||
            (kind != HOLD_ADJUSTMENT && kind != HOLD_RENAMED &&
             string_equal(class_member(&deciding->graded.class, *id)->team, member->team)))
            return true;
    return !named->count;
}

// Why the student's hold cannot be settled so, or NULL.
static const char *obstacle(const Grade *grade, HoldKind kind, const char *by) {
    if (holds_find(&grade->holds, HOLD_OUTDATED))
        return "the result is out of date, so grade again first";
    if (kind != HOLD_LATENESS && holds_find(&grade->holds, HOLD_UNJUDGED))
        return "the figure is not finished, so mend that first, or adjust the score by hand";
    if (string_equal(by, dated_by_name(DATED_BY_COMMIT)) && grade->receipt.snapshot &&
        !grade->receipt.committed)
        return "no commit dates the work, so count it from when it was seen or from the earliest "
               "time, or redate it";
    return NULL;
}

static bool consider(Strings *left, Deciding *deciding, const Member *member, HoldKind kind,
                     const char *by, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    bool named = strings_contain(&deciding->options->students, member->id);
    Grade grade;
    if (!graded_grade(&grade, &arena, &deciding->graded, member, error))
        return false;
    bool has_hold = holds_find(&grade.holds, kind);
    const char *why = has_hold ? obstacle(&grade, kind, by)
                               : arena_format(&arena, "the score has no hold of the kind %s",
                                              hold_kind_name(kind));
    if (why && named)
        return fail_input(error, "%s: %s", text_shown(&arena, member->id), why);
    if (why && has_hold)
        *VEC_ADD(deciding->action->arena, left) =
            arena_format(deciding->action->arena, "%s (%s)", member->id, why);
    Decision decision = {.student = member->id,
                         .kind = DECISION_SETTLEMENT,
                         .item = hold_kind_name(kind),
                         .fixed = by,
                         .basis = grade.tests.earned};
    if (kind == HOLD_DEDUCTION)
        deciding_note_work(&decision, deciding->action->arena, &grade.receipt);
    VEC_EACH (hold, &grade.holds)
        if (hold->kind == kind && hold->since != INT64_MAX && hold->since > decision.date)
            decision.date = hold->since;
    if (!why)
        deciding_queue(deciding, decision);
    return true;
}

bool app_settle(Decided *out, Caller *caller, const DecisionOptions *options, const char *kind_name,
                const char *by, Error *error) {
    ACTION(action, caller);
    Deciding deciding;
    HoldKind kind;
    Strings left = {0};
    if (!deciding_open(&deciding, &action, options, error) ||
        !read_kind(&kind, action.arena, kind_name, action.task->name, error) ||
        !check_by(kind, by, error))
        return false;
    VEC_EACH (id, &deciding.options->students)
        if (!class_find_member(&(const Member *){NULL}, &deciding.graded.class, *id, error))
            return false;
    VEC_EACH (member, &deciding.graded.class.members)
        if (is_meant(&deciding, member, kind) &&
            !consider(&left, &deciding, member, kind, by, error))
            return false;
    action_notify_of_students(&action, "not settled", &left);
    if (!deciding.queued.count)
        return fail_input(error, "no hold of the kind %s can be settled%s%s", kind_name,
                          left.count ? "; " : ", as nobody has one",
                          left.count ? left.items[0] : "");
    return deciding_record(out, &deciding, error);
}
