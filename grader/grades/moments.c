// The times at which a repository's content matters to somebody's grade.
#include "grades/terms.h"

#include "course/dates.h"

typedef VEC(int64_t) Times;

// The task's own first, even if it has none.
static bool list_due_times(Times *out, Arena *arena, Store *store, const Policy *policy,
                           const char *task, Error *error) {
    Decisions decisions;
    if (!decisions_of(&decisions, arena, store, task, NULL, error))
        return false;
    *VEC_ADD(arena, out) = policy->due;
    VEC_EACH (decision, &decisions) {
        if (decision->kind != DECISION_EXTENSION || decision->undone)
            continue;
        int64_t due = terms_extended_due(policy, decision);
        bool is_new = due > policy->due;
        VEC_EACH (known, out)
            is_new = is_new && *known != due;
        if (is_new)
            *VEC_ADD(arena, out) = due;
    }
    return true;
}

typedef struct {
    int64_t now, next;
} Search;

// True if it is still to come.
static bool consider(Search *search, int64_t time) {
    if (time > search->now && (!search->next || time < search->next))
        search->next = time;
    return time > search->now;
}

static void consider_lateness(Search *search, const Policy *policy, int64_t due) {
    int days =
        policy->late_days < policy->late_days_here ? policy->late_days : policy->late_days_here;
    consider(search, due);
    for (int spent = 0; spent <= days; spent++) {
        int64_t moved = date_add_days(policy->timezone, due, spent);
        if (consider(search, moved + policy->grace))
            return;
        // The last step has no end.
        for (size_t i = 0; i + 1 < policy->scale.count; i++)
            if (consider(search, span_end(policy->timezone, moved, policy->scale.items[i].up_to) +
                                     policy->grace))
                break;
    }
}

bool terms_next_moment(int64_t *out, Store *store, const Course *course, const char *task,
                       int64_t now, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Policy policy = course_policy(course, task);
    Times due_times = {0};
    Search all = {.now = now};
    if (!list_due_times(&due_times, &arena, store, &policy, task, error))
        return false;
    VEC_EACH (due, &due_times) {
        int64_t closes = terms_closing(&policy, *due);
        Search own = {.now = now};
        if (policy.due)
            consider_lateness(&own, &policy, *due);
        consider(&all, closes);
        if (!closes || own.next <= closes)
            consider(&all, own.next);
    }
    *out = all.next;
    return true;
}

bool terms_last_closing(int64_t *out, Store *store, const Course *course, const char *task,
                        Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Policy policy = course_policy(course, task);
    Times due_times = {0};
    *out = 0;
    if (!list_due_times(&due_times, &arena, store, &policy, task, error))
        return false;
    VEC_EACH (due, &due_times)
        if (terms_closing(&policy, *due) > *out)
            *out = terms_closing(&policy, *due);
    return true;
}
