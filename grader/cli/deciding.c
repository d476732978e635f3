#include "cli/deciding.h"

#include "base/text.h"
#include "base/units.h"
#include "class/class.h"
#include "course/dates.h"
#include "grades/decision_text.h"

#include <math.h>

enum { MOST_POINTS = 1000000, LONGEST_REASON = 4000 };

const Option option_why = {"--why", NULL, "TEXT", "the reason, which is kept; it must be given"};
const Option option_who = {"--who", NULL, "NAME", "who decided, if not this account's owner"};

bool desk_open(Desk *out, Call *call, bool graded, Error *error) {
    *out = (Desk){.call = call};
    if (!open_task(&out->task, call, false, error))
        return false;
    if (graded)
        return open_graded_class(&out->store, &out->class, call, out->task, error);
    return store_open(&out->store, &call->arena,
                      runner_state_folder(&call->arena, out->task->course), STORE_DURABLE, error) &&
           records_class(&out->class, &call->arena, &out->store, out->task->name, error);
}

void desk_dispose(Desk *desk) {
    store_dispose(&desk->store);
}

bool desk_check_student(Desk *desk, const char *id, Error *error) {
    Arena *arena = &desk->call->arena;
    Strings known = {0};
    if (member_named(&desk->class, id))
        return true;
    VEC_EACH (task, &desk->task->course->task_names) {
        Class class;
        if (!records_class(&class, arena, &desk->store, *task, error))
            return false;
        VEC_EACH (member, &class.members)
            *VEC_ADD(arena, &known) = member->id;
    }
    if (desk->class.roster_path && !strings_contain(&known, id))
        return fail_unknown_student(error, desk->call, id, &known);
    if (!strings_contain(&known, id))
        remark("no roster so far has the id \"%s\"; `grade` will say if this task's lacks it",
               text_shown(arena, id));
    return true;
}

bool desk_result(json_t **out, const Member **member, Desk *desk, Error *error) {
    return find_member(member, desk->call, &desk->class, desk->call->operands.items[1], error) &&
           class_result(out, &desk->store, desk->task, &desk->class, *member, error);
}

bool desk_read_points(double *out, Desk *desk, const char *what, const char *text, Error *error) {
    return (parse_number(out, text + (text[0] == '+')) && fabs(*out) <= MOST_POINTS) ||
           fail_input(error, "%s takes a number of points, such as 2 or 1.5, not \"%s\"", what,
                      text_shown(&desk->call->arena, text));
}

bool desk_read_date(int64_t *out, Desk *desk, const char *text, Error *error) {
    return date_parse(out, text, desk->task->course->timezone, DAY_END, error);
}

void desk_queue(Desk *desk, Decision decision) {
    *VEC_ADD(&desk->call->arena, &desk->queued) = decision;
}

static bool sign(Decision *decision, const Call *call, Error *error) {
    const char *who = call_value(call, &option_who);
    decision->user = who && who[0] ? who : NULL;
    if (!decision->reason)
        decision->reason = call_value(call, &option_why);
    if (!decision->reason || !bytes_trim(bytes_of(decision->reason)).size)
        return fail_input(error, "give the reason with --why TEXT; it is kept with the decision");
    return strlen(decision->reason) <= LONGEST_REASON ||
           fail_input(error, "a reason may have at most %d bytes", LONGEST_REASON);
}

typedef struct {
    const Member *member;
    const char *before;
} Affected;
typedef VEC(Affected) AffectedList;

static bool standing_of(const char **out, bool *outdated, Desk *desk, const Member *member,
                        Error *error) {
    SCOPED(json_dispose) json_t *result = NULL;
    if (!class_result(&result, &desk->store, desk->task, &desk->class, member, error))
        return false;
    *out = standing_text(&desk->call->arena, result);
    *outdated = json_get_bool(result, "outdated");
    return true;
}

static bool list_affected(AffectedList *out, Desk *desk, Error *error) {
    SCOPED(json_dispose) json_t *ids = json_object();
    SCOPED(json_dispose) json_t *teams = json_object();
    VEC_EACH (decision, &desk->queued) {
        const Member *member = member_named(&desk->class, decision->student);
        json_put_bool(ids, decision->student, true);
        if (member && member->team)
            json_put_bool(teams, member->team, true);
    }
    VEC_EACH (member, &desk->class.members) {
        Affected affected = {member, NULL};
        bool outdated;
        if (!json_get_bool(ids, member->id) &&
            !(member->team && json_get_bool(teams, member->team)))
            continue;
        if (!standing_of(&affected.before, &outdated, desk, member, error))
            return false;
        *VEC_ADD(&desk->call->arena, out) = affected;
    }
    return true;
}

static bool write_effects(Desk *desk, const AffectedList *list, Error *error) {
    Arena *arena = &desk->call->arena;
    bool needs_grading = false;
    VEC_EACH (decision, &desk->queued)
        printf("%s: %s\n", text_shown(arena, decision->student),
               decision_text(arena, desk->task->course, decision));
    VEC_EACH (affected, list) {
        const char *after;
        bool outdated;
        if (!standing_of(&after, &outdated, desk, affected->member, error))
            return false;
        needs_grading = needs_grading || outdated;
        if (!outdated && !string_equal(after, affected->before))
            printf("%s: %s  ->  %s\n", text_shown(arena, affected->member->id), affected->before,
                   after);
    }
    if (needs_grading)
        printf("`pargrade grade %s --no-fetch` applies it.\n", desk->task->name);
    return true;
}

bool desk_record(Status *status, Desk *desk, Error *error) {
    AffectedList affected = {0};
    *status = STATUS_DONE;
    VEC_EACH (decision, &desk->queued)
        if (!sign(decision, desk->call, error))
            return false;
    if (!list_affected(&affected, desk, error) || !store_begin(&desk->store, error))
        return false;
    VEC_EACH (decision, &desk->queued)
        if (!decisions_add(decision, &desk->call->arena, &desk->store, desk->task->name, error))
            return false;
    return store_commit(&desk->store, error) && write_effects(desk, &affected, error);
}
