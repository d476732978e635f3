#include "grades/moments.h"

#include "course/dates.h"

typedef VEC(int64_t) Times;

// The task's own first, even if it has none.
static void list_due_times(Times *out, Arena *arena, const Policy *policy,
                           const Decisions *decisions) {
    *VEC_ADD(arena, out) = policy->due;
    VEC_EACH (decision, decisions) {
        if (decision->kind != DECISION_EXTENSION || decision->undone)
            continue;
        int64_t due = terms_extended_due(policy, decision);
        bool is_new = due > policy->due;
        VEC_EACH (known, out)
            is_new = is_new && *known != due;
        if (is_new)
            *VEC_ADD(arena, out) = due;
    }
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

static int64_t own_moment_after(const Policy *policy, const Decisions *decisions, int64_t now) {
    SCOPED(arena_dispose) Arena arena = {0};
    Times due_times = {0};
    Search all = {.now = now};
    list_due_times(&due_times, &arena, policy, decisions);
    VEC_EACH (due, &due_times) {
        int64_t closes = terms_closing(policy, *due);
        Search own = {.now = now};
        if (policy->due)
            consider_lateness(&own, policy, *due);
        consider(&all, closes);
        if (!closes || own.next <= closes)
            consider(&all, own.next);
    }
    return all.next;
}

int64_t moment_after(const Policy *policy, const Decisions *decisions, int64_t now) {
    Search all = {now, own_moment_after(policy, decisions, now)};
    VEC_EACH (section, &policy->sections) {
        Policy own = policy_in_section(policy, section);
        consider(&all, own_moment_after(&own, decisions, now));
    }
    return all.next;
}

static int64_t own_last_closing(const Policy *policy, const Decisions *decisions) {
    SCOPED(arena_dispose) Arena arena = {0};
    Times due_times = {0};
    int64_t last = 0;
    list_due_times(&due_times, &arena, policy, decisions);
    VEC_EACH (due, &due_times)
        if (terms_closing(policy, *due) > last)
            last = terms_closing(policy, *due);
    return last;
}

int64_t moment_of_last_closing(const Policy *policy, const Decisions *decisions) {
    int64_t last = own_last_closing(policy, decisions);
    VEC_EACH (section, &policy->sections) {
        Policy own = policy_in_section(policy, section);
        int64_t closes = own_last_closing(&own, decisions);
        last = last && (!closes || closes > last) ? closes : last;
    }
    return last;
}
