#include "app/watch/targets.h"

#include "app/watch/looks.h"
#include "collect/collect.h"

static int compare_repos(const void *left, const void *right) {
    return strcmp((*(Target *const *)left)->repo, (*(Target *const *)right)->repo);
}

static int compare_members(const void *left, const void *right) {
    return strcmp((*(const Member *const *)left)->repo, (*(const Member *const *)right)->repo);
}

// `targets` is sorted by repository.
static Target *find(const Targets *targets, const Target *wanted) {
    Target **found = targets->count
                         ? (Target **)bsearch((const void *)&wanted, (const void *)targets->items,
                                              targets->count, sizeof(Target *), compare_repos)
                         : NULL;
    return found ? *found : NULL;
}

static void free_target(Target *target) {
    free(target->repo);
    free(target);
}

static void free_targets(Targets *targets) {
    VEC_EACH (target, targets)
        free_target(*target);
}

void targets_dispose(Watched *watched) {
    free_targets(&watched->targets);
}

static Targets group_members(Reading *reading, bool is_served) {
    Arena *arena = &reading->arena;
    VEC(const Member *) members = {0};
    Targets targets = {0};
    Target *target = NULL;
    VEC_EACH (member, &reading->class.members)
        if (member->repo[0] || !is_served)
            *VEC_ADD(arena, &members) = member;
    if (members.count)
        qsort((void *)members.items, members.count, sizeof(const Member *), compare_members);
    VEC_EACH (member, &members) {
        if (!target || !string_equal(target->repo, (*member)->repo)) {
            target = *VEC_ADD(arena, &targets) = xalloc(sizeof(Target));
            target->repo = xstrdup((*member)->repo);
        }
        *VEC_ADD(arena, &target->members) = *member;
    }
    return targets;
}

static int64_t last_look(const FetchRecords *history, const char *location, bool failures_too) {
    int64_t last = 0;
    VEC_EACH (fetch, history) {
        int64_t time = fetch_last_look(fetch);
        if (time > last && string_equal(fetch->location, location) &&
            (failures_too || fetch->outcome != FETCH_FAILED))
            last = time;
    }
    return last;
}

// The members of a team are recorded together, so one stands for all.
static bool recall(Target *target, Watch *watch, const Watched *watched, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const Member *member = target->members.items[0];
    FetchRecords history;
    if (!records_fetches(&history, &arena, &watch->store, watched->name, member->id, error))
        return false;
    const FetchRecord *last = collect_last_snapshot(&history, member->location);
    if (last && digest_parse(&target->snapshot, last->snapshot) && last->commit) {
        snprintf(target->commit, sizeof target->commit, "%s", last->commit);
        target->commit_time = last->commit_time;
    }
    target->looked = last_look(&history, member->location, true);
    target->read = last_look(&history, member->location, false);
    target->host =
        hosts_find(&watch->hosts, &watch->arena, source_location_host(&arena, target->repo));
    return true;
}

static bool has_same_members(const Target *left, const Target *right) {
    for (size_t i = 0; i < left->members.count && i < right->members.count; i++)
        if (!string_equal(left->members.items[i]->id, right->members.items[i]->id))
            return false;
    return left->members.count == right->members.count;
}

// A look in flight points at the former target, so that is the one to keep.
static Target *carry_over(Target *former, Target *fresh) {
    if (!has_same_members(former, fresh)) {
        former->next_poll = 0;
        former->tried = false;
    }
    former->members = fresh->members;
    free_target(fresh);
    return former;
}

bool targets_replace(Watch *watch, Watched *watched, Reading *fresh, Error *error) {
    Targets targets = group_members(fresh, watch->order->is_served);
    fresh->usual_host = collect_usual_host(&fresh->arena, &fresh->class);
    VEC_EACH (target, &targets) {
        if (!find(&watched->targets, *target) && !recall(*target, watch, watched, error)) {
            free_targets(&targets);
            return false;
        }
    }
    VEC_EACH (target, &targets) {
        Target *former = find(&watched->targets, *target);
        if (former)
            *target = carry_over(former, *target);
    }
    VEC_EACH (former, &watched->targets) {
        if (!find(&targets, *former)) {
            looks_abandon_target(watch, *former);
            free_target(*former);
        }
    }
    watched->targets = targets;
    return true;
}
