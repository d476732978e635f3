#include "release/readiness.h"

#include "base/clock.h"
#include "base/text.h"
#include "class/class.h"
#include "grades/lateness.h"
#include "grades/stored_policy.h"
#include "grades/terms.h"
#include "judge/result.h"
#include "reports/terminal.h"
#include "store/releases.h"

typedef struct {
    Readiness *out;
    const Task *task;
    const Recipients *recipients;
    Terms terms; // without a student
    bool opening;
} Check;

static void list_tests(Readiness *out, Arena *arena, const Task *task) {
    VEC_EACH (run, &task->runs) {
        Strings *list = run->result_only ? &out->result_only : &out->hidden;
        if ((run->hidden || run->result_only) && !strings_contain(list, run->test))
            strings_add(arena, list, run->test);
    }
}

// Whether work that came now could earn points. It assumes that no late day is spent yet.
static bool is_window_open(const Terms *terms, int64_t now) {
    const Policy *policy = &terms->policy;
    if (terms->due && lateness_charge(policy, terms->due, now, policy->late_days).share >= 1)
        return false;
    if (terms->closes)
        return now <= terms->closes;
    return terms->due && (now <= terms->due + policy->grace || policy->scale.count);
}

static const char *describe_window(Arena *arena, const Terms *terms, const char *who) {
    if (!terms->extension)
        return who;
    return arena_format(arena, "%s (extended to %s)", who,
                        course_format_time(arena, terms->course, terms->due));
}

static void note_doubts(const Check *check, const json_t *result, const char *who) {
    const bool holds[] = {[DOUBT_OPEN] = !result_is_complete(result),
                          [DOUBT_OUTDATED] = json_get_bool(result, "outdated"),
                          [DOUBT_STALE] = json_get_bool(result, "stale"),
                          [DOUBT_PROVISIONAL] = json_get_bool(result, "provisional")};
    for (size_t i = 0; i < COUNT_OF(holds); i++)
        if (holds[i])
            strings_add(check->recipients->arena, &check->out->doubts[i], who);
}

static bool check_member(const Check *check, const Member *member, Error *error) {
    SCOPED(arena_dispose) Arena scratch = {0};
    SCOPED(json_dispose) json_t *result = NULL;
    Readiness *out = check->out;
    Arena *arena = check->recipients->arena;
    const Class *class = check->recipients->class;
    Terms terms = check->terms;
    int64_t released;
    terms.arena = &scratch;
    terms.student = member->id;
    if (!terms_complete(&terms, error) ||
        !releases_time(&released, terms.store, terms.task, member->id, error) ||
        !class_result(&result, terms.store, check->task, class, member, error))
        return false;
    const char *who = text_shown(&scratch, member->id);
    bool chosen = is_recipient(check->recipients, member);
    if (check->opening && out->hidden.count && !released && !json_get_bool(result, "excused") &&
        is_window_open(&terms, clock_unix_time()))
        strings_add(arena, chosen ? &out->doubts[DOUBT_CAN_HAND_IN] : &out->others_can_hand_in,
                    describe_window(&scratch, &terms, who));
    if (!chosen)
        return true;
    out->recipients++;
    out->released += released != 0;
    out->standings[member - class->members.items] = standing_text(arena, result);
    note_doubts(check, result, who);
    return true;
}

bool readiness_check(Readiness *out, Store *store, const Task *task, const Recipients *recipients,
                     bool opening, Error *error) {
    PolicyChange change;
    Arena *arena = recipients->arena;
    Check check = {
        out, task, recipients, {arena, store, task->course, .task = task->name}, opening};
    Policy *policy = &check.terms.policy;
    *out = (Readiness){
        .standings = arena_alloc(arena, (recipients->class->members.count + 1) * sizeof(char *))};
    list_tests(out, arena, task);
    if (!policy_recall(policy, arena, store, task->course, task->name, error) ||
        !policy_compare(&change, store, task->course, task->name, error))
        return false;
    out->policy_changed = change != POLICY_SAME;
    out->never_closes =
        opening && out->hidden.count && !policy->closes && !(policy->due && policy->scale.count);
    VEC_EACH (member, &recipients->class->members)
        if (!check_member(&check, member, error))
            return false;
    return true;
}

bool readiness_is_clear(const Readiness *readiness) {
    for (size_t i = 0; i < DOUBT_COUNT; i++)
        if (readiness->doubts[i].count)
            return false;
    return !readiness->policy_changed;
}
