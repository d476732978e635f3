#include "app/class/deciding.h"

#include "app/class/naming.h"
#include "base/map.h"
#include "base/text.h"
#include "base/units.h"
#include "reports/terminal.h"
#include "store/decisions.h"

#include <math.h>
#include <string.h>

enum { MOST_POINTS = 1000000, LONGEST_REASON = 4000 };

static bool find_ids(Deciding *deciding, Error *error) {
    Action *action = deciding->action;
    DecisionOptions *options = arena_copy(action->arena, deciding->options, sizeof *options);
    deciding->options = options;
    return naming_find_ids(&options->students, action, &options->students, error);
}

bool deciding_open(Deciding *out, Action *action, const DecisionOptions *options, Error *error) {
    *out = (Deciding){.action = action, .options = options};
    return graded_task_open(&out->graded, action, options->task, error) && find_ids(out, error);
}

bool deciding_open_early(Deciding *out, Action *action, const DecisionOptions *options,
                         Error *error) {
    *out = (Deciding){.action = action, .options = options};
    return action_open_task(action, options->task, OWN_COURSE, error) &&
           action_open_store(action, error) &&
           graded_task_read(&out->graded, action->arena, &action->store, action->task, error) &&
           find_ids(out, error);
}

bool deciding_student(const Member **member, Grade *grade, const Deciding *deciding, Error *error) {
    return class_find_member(member, &deciding->graded.class, deciding->options->students.items[0],
                             error) &&
           graded_grade(grade, deciding->action->arena, &deciding->graded, *member, error);
}

bool deciding_read_points(double *out, const char *what, const char *text, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    return (parse_number(out, text + (text[0] == '+')) && fabs(*out) <= MOST_POINTS) ||
           fail_input(error, "%s takes a number of points, such as 2 or 1.5, not \"%s\"", what,
                      text_shown(&arena, text));
}

void deciding_note_work(Decision *decision, Arena *arena, const Receipt *receipt) {
    const char *snapshot = receipt_graded_snapshot(receipt);
    decision->snapshot = snapshot ? arena_strdup(arena, snapshot) : NULL;
    decision->work = receipt->work ? arena_strdup(arena, receipt->work) : NULL;
}

void deciding_queue(Deciding *deciding, Decision decision) {
    decision.reason = decision.reason ? decision.reason : deciding->options->reason;
    *VEC_ADD(deciding->action->arena, &deciding->queued) = decision;
}

bool deciding_makes_deduction(const Deciding *deciding) {
    const Decision *first = deciding->queued.items;
    return first && first->kind == DECISION_DEDUCTION && !first->batch;
}

bool deciding_check_reason(const char *reason, Error *error) {
    if (!reason || !bytes_trim(bytes_of(reason)).size)
        return fail_input(error, "give the reason with --why TEXT; it is kept with the decision");
    return strlen(reason) <= LONGEST_REASON ||
           fail_input(error, "a reason may have at most %d bytes", LONGEST_REASON);
}

typedef struct {
    const Member *member;
    const char *before;
} Affected;

typedef VEC(Affected) AffectedList;

static bool standing_of(const char **out, bool *outdated, const Deciding *deciding,
                        const Member *member, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Grade grade;
    if (!graded_grade(&grade, &arena, &deciding->graded, member, error))
        return false;
    *out = standing_text(deciding->action->arena, &grade);
    *outdated = grade.outdated;
    return true;
}

static bool list_affected(AffectedList *out, const Deciding *deciding, Error *error) {
    SCOPED(map_dispose) Map ids = {0};
    SCOPED(map_dispose) Map teams = {0};
    bool changes_deduction = false;
    if (deciding->skips_effects)
        return true;
    VEC_EACH (decision, &deciding->queued) {
        changes_deduction = changes_deduction || string_equal(decision->student, NO_STUDENT);
        const Member *member = class_member(&deciding->graded.class, decision->student);
        map_put(&ids, decision->student, true);
        if (member && member->team)
            map_put(&teams, member->team, true);
    }
    VEC_EACH (member, &deciding->graded.class.members) {
        Affected affected = {member, NULL};
        bool outdated;
        if (!changes_deduction && !map_get(&ids, member->id) && !map_get(&teams, member->team))
            continue;
        if (!standing_of(&affected.before, &outdated, deciding, member, error))
            return false;
        *VEC_ADD(deciding->action->arena, out) = affected;
    }
    return true;
}

static bool list_effects(Decided *out, const Deciding *deciding, const AffectedList *list,
                         Error *error) {
    VEC_EACH (affected, list) {
        const char *after;
        bool outdated;
        if (!standing_of(&after, &outdated, deciding, affected->member, error))
            return false;
        out->needs_grading = out->needs_grading || outdated;
        if (!outdated && !string_equal(after, affected->before))
            *VEC_ADD(deciding->action->arena, &out->effects) =
                (Effect){affected->member->id, affected->before, after};
    }
    return true;
}

bool deciding_record(Decided *out, Deciding *deciding, Error *error) {
    Action *action = deciding->action;
    const char *actor = action_actor(action), *account = action_account(action);
    Store *store = deciding->graded.store;
    AffectedList affected = {0};
    *out = (Decided){
        .course = action->course, .task = action->task->name, .decisions = deciding->queued};
    VEC_EACH (decision, &out->decisions)
        if (!deciding_check_reason(decision->reason, error))
            return false;
    if (!list_affected(&affected, deciding, error) || !store_begin(store, error))
        return false;
    VEC_EACH (decision, &out->decisions) {
        decision->user = actor;
        decision->account = string_equal(actor, account) ? NULL : account;
        if (decision->kind == DECISION_SETTLEMENT ||
            (decision->kind == DECISION_COMMENT && deciding_makes_deduction(deciding)))
            decision->batch = out->decisions.items[0].number;
        if (!decisions_add(decision, store, out->task, error))
            return false;
    }
    return store_commit(store, error) && list_effects(out, deciding, &affected, error);
}
