#include "app/watch/sweep.h"

#include "app/watch/journal.h"
#include "app/watch/log.h"
#include "app/watch/looks.h"
#include "base/clock.h"
#include "base/units.h"
#include "collect/collect.h"
#include "collect/gaps.h"
#include "grades/moments.h"
#include "store/decisions.h"

// A sweep that cannot begin within so many seconds of its moment is none.
enum { LATEST_START = 10 };

// The end is the last of them.
static void list_coming(int64_t *out, const Policy *policy, const Decisions *decisions,
                        int64_t moment, int64_t end) {
    for (size_t i = 0; i < MOMENTS_AHEAD && (!end || moment < end); i++) {
        moment = moment_after(policy, decisions, moment);
        moment = out[i] = end && (!moment || end < moment) ? end : moment;
        if (!moment)
            break;
    }
}

bool sweep_read_terms(Watch *watch, Watched *watched, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    int64_t coming[MOMENTS_AHEAD] = {0}, end = watch->order->until;
    Policy policy = course_policy(watched->reading.task->course, watched->name);
    Decisions decisions;
    if (!decisions_of(&decisions, &arena, &watch->store, watched->name, NULL, error))
        return false;
    end = end ? end : moment_of_last_closing(&policy, &decisions);
    list_coming(coming, &policy, &decisions, watched->horizon, end);
    if (coming[0] != watched->announced && (double)coming[0] > wall_clock())
        log_event(watched, "the next sweep is at %s", log_time(&arena, watched, coming[0]));
    memcpy(watched->coming, coming, sizeof coming);
    watched->announced = coming[0];
    watched->end = end;
    watched->terms_known = true;
    return true;
}

bool sweep_is_due(const Watched *watched) {
    return watched->coming[0] && wall_clock() >= (double)watched->coming[0];
}

bool sweep_is_owed(const Watched *watched) {
    VEC_EACH (target, &watched->targets)
        if ((*target)->owed)
            return true;
    return false;
}

bool watched_has_ended(const Watched *watched) {
    return watched->terms_known && watched->end && watched->end <= watched->horizon &&
           !watched->sweep.moment && (!is_open(watched) || all_were_tried(watched));
}

void sweep_miss(Watch *watch, Watched *watched, Target *target, int64_t moment) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *message = arena_format(
        &arena, "the sweep of %s did not reach it within %s", log_time(&arena, watched, moment),
        format_duration(&arena, (double)watch->order->options->pace.sweep_limit));
    Fetch failure = {.outcome = FETCH_FAILED, .message = message};
    journal_add(&watch->journal, watched, target, collect_record(&failure, moment),
                NEWS_OF_OUTCOME);
    watched->sweep.missed++;
}

static int64_t oldest_look(const Watched *watched) {
    int64_t oldest = watched->horizon;
    VEC_EACH (target, &watched->targets)
        oldest = (*target)->looked < oldest ? (*target)->looked : oldest;
    return oldest;
}

bool sweep_record_gaps(Watch *watch, Watched *watched, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Gaps gaps = {.arena = &arena, .course = watched->reading.task->course};
    size_t count = 0;
    int64_t earliest = watched->horizon;
    if (!gaps_list(&gaps, &watch->store, watched->name, oldest_look(watched), watched->horizon,
                   error))
        return false;
    VEC_EACH (target, &watched->targets) {
        FetchRecord gap;
        if ((*target)->owed || (*target)->busy || !(*target)->repo[0] ||
            !gaps_first_missed(&gap, &gaps, (*target)->looked))
            continue;
        gap.last_time = watched->horizon;
        journal_add(&watch->journal, watched, *target, gap, NEWS_NONE);
        (*target)->next_poll = 0;
        (*target)->tried = false;
        earliest = gap.time < earliest ? gap.time : earliest;
        count++;
    }
    if (count)
        log_event(watched,
                  "%zu repositor%s not watched at %s, so the lateness of what is first seen now "
                  "is uncertain",
                  count, count == 1 ? "y was" : "ies were", log_time(&arena, watched, earliest));
    watched->gaps_recorded = true;
    return true;
}

// A poll in flight is dated before the moment, and could yet see what is pushed after it.
static void begin(Watch *watch, Watched *watched, int64_t moment) {
    SCOPED(arena_dispose) Arena arena = {0};
    looks_abandon(watch, watched, false);
    VEC_EACH (target, &watched->targets)
        if (!(*target)->owed)
            (*target)->owed = moment;
    if (!watched->sweep.moment)
        watched->sweep = (Sweep){.began = clock_seconds()};
    watched->sweep.moment = watched->horizon = moment;
    log_event(watched, "the sweep of %s begins", log_time(&arena, watched, moment));
}

// The machine slept, or the moment was made known too late.
static void pass_over(Watch *watch, Watched *watched, int64_t now) {
    looks_abandon(watch, watched, true);
    VEC_EACH (target, &watched->targets) {
        (*target)->owed = 0;
        (*target)->next_poll = 0;
        (*target)->tried = false;
    }
    watched->sweep = (Sweep){0};
    watched->horizon = now;
    watched->gaps_recorded = false;
}

static void meet_moment(Watch *watch, Watched *watched, int64_t now) {
    int64_t moment = watched->coming[0], delay = now - moment;
    if (!is_open(watched))
        watched->horizon = moment;
    else if (delay <= LATEST_START && delay <= watch->order->options->pace.sweep_limit)
        begin(watch, watched, moment);
    else
        pass_over(watch, watched, now);
    while (watched->coming[0] && watched->coming[0] <= watched->horizon) {
        memmove(watched->coming, watched->coming + 1, (MOMENTS_AHEAD - 1) * sizeof(int64_t));
        watched->coming[MOMENTS_AHEAD - 1] = 0;
    }
    watched->terms_known = false;
}

// Whether all of the sweep's looks are over.
static bool settle(Watch *watch, Watched *watched, int64_t now) {
    bool over = true;
    VEC_EACH (each, &watched->targets) {
        Target *target = *each;
        if (target->owed && !target->busy &&
            now > target->owed + watch->order->options->pace.sweep_limit) {
            sweep_miss(watch, watched, target, target->owed);
            target->owed = target->owed < watched->sweep.moment ? watched->sweep.moment : 0;
            target->next_poll = 0;
            target->tried = false;
        }
        over = over && !target->owed;
    }
    for (const Look *look = watch->looks; look < watch->looks + MOST_FETCHERS; look++)
        over = over && !(look->target && look->watched == watched && look->sweeps);
    return over;
}

void sweep_advance(Watch *watch, Watched *watched) {
    SCOPED(arena_dispose) Arena arena = {0};
    if (sweep_is_due(watched))
        meet_moment(watch, watched, (int64_t)wall_clock());
    Sweep *sweep = &watched->sweep;
    if (!sweep->moment || !settle(watch, watched, (int64_t)wall_clock()))
        return;
    log_event(watched, "the sweep of %s is over after %.1f s; %zu of %zu repositories not reached",
              log_time(&arena, watched, sweep->moment), clock_seconds() - sweep->began,
              sweep->missed, watched->targets.count);
    *sweep = (Sweep){0};
}
