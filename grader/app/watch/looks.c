#include "app/watch/looks.h"

#include "app/watch/journal.h"
#include "app/watch/log.h"
#include "app/watch/sweep.h"
#include "base/clock.h"
#include "base/units.h"
#include "collect/collect.h"
#include "collect/hints.h"

#include <limits.h>
#include <math.h>

// After so many seconds, the poll of a failing repository no longer gives way to the others.
enum { PATIENCE_OF_THE_FAILING = 10 };
// A repository's hints are followed so many times in a row, and then once in so many seconds.
enum { HINTS_IN_A_ROW = 10, HINT_EVERY = 12 };

bool is_open(const Watched *watched) {
    return wall_clock() >=
           (double)course_first_opening(watched->reading.task->course, watched->name);
}

bool all_were_tried(const Watched *watched) {
    VEC_EACH (target, &watched->targets)
        if (!(*target)->tried && !(*target)->host->pauses)
            return false;
    return true;
}

static void poll_again_soon(const Watch *watch, const Host *host) {
    VEC_EACH (watched, &watch->tasks)
        VEC_EACH (target, &watched->targets)
            if ((*target)->host == host && (*target)->failures)
                (*target)->next_poll = 0;
}

static void learn_about_host(const Watch *watch, const Look *look, const Fetch *fetch) {
    SCOPED(arena_dispose) Arena arena = {0};
    Host *host = look->target->host;
    Contact contact = {look->began, clock_seconds(), fetch->outcome == FETCH_FAILED,
                       look->target->failures > 0, fetch->trouble};
    HostChange change = host_learn(host, &contact, watch->order->options->pace.interval);
    if (change == HOST_PAUSED)
        log_event(look->watched, "host %s %s; the next try is in %s, or at the next sweep",
                  host->name, fetch->trouble == TROUBLE_RATE_LIMIT ? "limits requests" : "fails",
                  format_duration(&arena, host->resumes_at - host->paused_at));
    if (change == HOST_RECOVERED) {
        log_event(look->watched, "host %s answers again", host->name);
        poll_again_soon(watch, host);
    }
}

static Newsworthiness remember(Target *target, const Fetch *fetch) {
    const char *commit = fetch->commit ? fetch->commit : "";
    const char *branches = fetch->branches ? fetch->branches : "";
    if (fetch->outcome != FETCH_OK)
        return NEWS_OF_OUTCOME;
    target->heads = fetch->heads;
    snprintf(target->branches, sizeof target->branches, "%s", branches);
    bool same =
        digest_equal(&target->snapshot, &fetch->snapshot) && string_equal(target->commit, commit);
    snprintf(target->commit, sizeof target->commit, "%s", commit);
    target->snapshot = fetch->snapshot;
    target->commit_time = fetch->commit_time;
    target->sound = true;
    return !same ? NEWS_OF_WORK : target->failures ? NEWS_OF_OUTCOME : NEWS_NONE;
}

static void take(Watch *watch, const Look *look, const Fetch *fetch) {
    Target *target = look->target;
    bool failed = fetch->outcome == FETCH_FAILED;
    int64_t date = look->date;
    if (look->sweeps && failed) {
        look->watched->sweep.missed++;
    } else if (look->sweeps && fetch->read_at > date + watch->order->options->pace.sweep_limit) {
        sweep_miss(watch, look->watched, target, date);
        date = fetch->read_at;
    }
    FetchRecord record = collect_record(fetch, date);
    Newsworthiness news = remember(target, fetch);
    journal_add(&watch->journal, look->watched, target, record, news);
    if (news == NEWS_OF_WORK && watch->order->is_served)
        watch->journal.next_write = 0;
    target->read = failed ? target->read : date;
    learn_about_host(watch, look, fetch);
    // One that is refused would be downloaded again at every poll.
    target->failures = failed || fetch->outcome == FETCH_REFUSED ? target->failures + 1 : 0;
    target->next_poll =
        target->failures
            ? clock_seconds() + back_off(watch->order->options->pace.interval, target->failures - 1)
            : look->began + watch->order->options->pace.interval;
    target->tried = true;
}

static void release(Look *look) {
    look->target->busy = false;
    look->target->host->busy--;
    look->target = NULL;
}

void looks_finish(Watch *watch) {
    for (size_t place = 0; place < MOST_FETCHERS; place++) {
        SCOPED(arena_dispose) Arena arena = {0};
        Look *look = &watch->looks[place];
        Fetch fetch;
        if (look->target && fetcher_answer(&fetch, &arena, &watch->fetch_pool.fetchers[place])) {
            take(watch, look, &fetch);
            release(look);
        }
    }
}

void looks_abandon_target(Watch *watch, const Target *target) {
    for (size_t place = 0; target->busy && place < MOST_FETCHERS; place++) {
        if (watch->looks[place].target == target) {
            fetcher_dispose(&watch->fetch_pool.fetchers[place]);
            release(&watch->looks[place]);
        }
    }
}

void looks_abandon(Watch *watch, const Watched *watched, bool sweeps_too) {
    for (const Look *look = watch->looks; look < watch->looks + MOST_FETCHERS; look++)
        if (look->target && look->watched == watched && (sweeps_too || !look->sweeps))
            looks_abandon_target(watch, look->target);
}

static FetchRequest request_for(const Watch *watch, const Look *look) {
    const Target *target = look->target;
    FetchRequest request = collect_request_of(look->watched->reading.task->course, &watch->store,
                                              watch->scratch.path, target->repo);
    request.branch =
        course_whereabouts(look->watched->reading.task->course, look->watched->name).branch;
    request.on_stray_host = !collect_is_on_host(target->repo, look->watched->reading.usual_host);
    request.known_heads = &target->heads;
    request.known_branches = target->branches;
    request.known_commit = target->commit[0] ? target->commit : NULL;
    request.known_commit_time = target->commit_time;
    request.known_snapshot = &target->snapshot;
    request.known_is_sound = target->sound && !look->sweeps;
    return request;
}

// False if the fetch pool has no room.
static bool start(Watch *watch, Watched *watched, Target *target) {
    SCOPED(error_dispose) Error error = {0};
    size_t place;
    if (!fetch_pool_find_idle(&place, &watch->fetch_pool))
        return false;
    Look look = {watched, target, target->owed ? target->owed : (int64_t)wall_clock(),
                 clock_seconds(), target->owed != 0};
    FetchRequest request = request_for(watch, &look);
    if (target->is_hinted && look.began >= target->next_hint)
        target->next_hint =
            HINT_EVERY + fmax(target->next_hint, look.began - (HINTS_IN_A_ROW - 1) * HINT_EVERY);
    target->is_hinted = false;
    target->owed = 0;
    if (!target->repo[0]) {
        take(watch, &look, &(Fetch){.outcome = FETCH_EMPTY, .message = NO_REPOSITORY});
    } else if (!fetcher_ask(&watch->fetch_pool.fetchers[place], &request, &error)) {
        take(watch, &look, &(Fetch){.outcome = FETCH_FAILED, .message = error_text(&error)});
    } else {
        watch->looks[place] = look;
        target->busy = true;
        target->host->busy++;
    }
    return true;
}

// In this order, so that repositories that hang cannot use up a sweep's time, and so that a host is
// judged by those that are most likely to answer.
typedef enum {
    SWEEP_OF_WORKING,
    SWEEP_OF_FAILING,
    POLL_OF_HINTED,
    POLL_OF_WORKING,
    POLL_OF_FAILING
} Turn;

static bool has_turn(const Target *target, Turn turn, double now) {
    if (target->busy || target->host->busy >= FETCHES_FROM_A_HOST)
        return false;
    if (target->owed)
        return turn == (target->failures ? SWEEP_OF_FAILING : SWEEP_OF_WORKING);
    if (turn == POLL_OF_HINTED)
        return target->is_hinted && now >= target->next_hint &&
               host_may_be_polled(target->host, now);
    bool waits_too_long =
        target->next_poll < now - PATIENCE_OF_THE_FAILING && !target->host->pauses;
    return turn == (target->failures && !waits_too_long ? POLL_OF_FAILING : POLL_OF_WORKING) &&
           now >= target->next_poll && host_may_be_polled(target->host, now);
}

// The server outlives a task, so it goes on with a repository until it has read it at the end.
static bool is_done_with(const Watch *watch, const Watched *watched, const Target *target) {
    return watch->order->is_served && watched->end && target->read >= watched->end;
}

// The search goes round, so that all get their turn even if a poll outlasts the interval.
static void start_turn(Watch *watch, Watched *watched, Turn turn) {
    size_t count = watched->targets.count, first = watched->cursor;
    double now = clock_seconds();
    for (size_t step = 0; step < count; step++) {
        size_t index = (first + step) % count;
        Target *target = watched->targets.items[index];
        if (!has_turn(target, turn, now) || (!target->owed && is_done_with(watch, watched, target)))
            continue;
        if (!start(watch, watched, target))
            return;
        watched->cursor = index + 1;
    }
}

// A poll must not come between a moment and its sweep, or the record that there was none.
static bool may_poll(const Watch *watch, const Watched *watched) {
    return watched->gaps_recorded && is_open(watched) && !sweep_is_due(watched) &&
           (watch->order->is_served || !watched_has_ended(watched));
}

static void take_hints(const Watch *watch, Watched *watched) {
    SCOPED(arena_dispose) Arena arena = {0};
    Hints hints = hints_take(&arena, &watch->store, watched->name);
    if (!hints.names.count)
        return;
    VEC_EACH (target, &watched->targets)
        if (hints_name(&hints, (*target)->members.items[0]->location))
            (*target)->is_hinted = true;
}

void looks_start(Watch *watch) {
    size_t count = watch->tasks.count;
    VEC_EACH (watched, &watch->tasks)
        take_hints(watch, watched);
    watch->first_served = (watch->first_served + 1) % count;
    for (Turn turn = SWEEP_OF_WORKING; turn <= POLL_OF_FAILING; turn++) {
        for (size_t step = 0; step < count; step++) {
            Watched *watched = &watch->tasks.items[(watch->first_served + step) % count];
            if (turn < POLL_OF_HINTED ? watched->sweep.moment != 0 : may_poll(watch, watched))
                start_turn(watch, watched, turn);
        }
    }
}
