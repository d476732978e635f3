#include "app/watch/rounds.h"

#include "app/watch/log.h"
#include "app/watch/round.h"
#include "app/watch/sweep.h"
#include "base/clock.h"
#include "base/text.h"

// The pause lets a `grade` that waits for the task's lock have it.
static const double PAUSE = 0.3, PAUSE_AFTER_FAULT = 30, RETRY_EVERY = 600, TIME_TO_TIDY = 5;

static void tell_to_stop(Watch *watch) {
    if (watch->graded && !watch->round_stopped)
        kill(watch->fetch_pool.pool.workers.items[0].pid, SIGTERM);
    watch->round_stopped = true;
}

void rounds_stop(Watch *watch) {
    tell_to_stop(watch);
    for (double until = clock_seconds() + TIME_TO_TIDY;
         watch->fetch_pool.pool.busy && clock_seconds() < until;) {
        PoolNews news = pool_wait(&watch->fetch_pool.pool, 0.1);
        evidence_dispose(&news.evidence);
    }
}

bool rounds_are_over(const Watch *watch, const Watched *watched) {
    return watch->graded != watched &&
           (watched->grading_fault || !(watched->has_news || watched->has_chores));
}

// The tasks take turns.
static Watched *choose(Watch *watch, bool chores_too) {
    size_t count = watch->tasks.count;
    for (size_t step = 0; step < count; step++) {
        size_t index = (watch->last_graded + 1 + step) % count;
        Watched *watched = &watch->tasks.items[index];
        bool wanted = watched->has_news || (chores_too && watched->has_chores);
        if (wanted && clock_seconds() >= watched->next_round) {
            watch->last_graded = index;
            return watched;
        }
    }
    return NULL;
}

static void note_fault(Watched *watched, const char *fault) {
    log_fault(&watched->grading_fault, watched, "grading failed, and polling goes on", fault);
    watched->has_chores = true;
    watched->next_round = clock_seconds() + PAUSE_AFTER_FAULT;
}

static void start(Watch *watch, Watched *watched) {
    SCOPED(error_dispose) Error error = {0};
    size_t place;
    watched->has_news = watched->has_chores = false;
    *watch->news_waiting = false;
    VEC_EACH (other, &watch->tasks)
        if (other->has_news)
            *watch->news_waiting = true;
    watch->graded = watched;
    watch->round_stopped = false;
    if (!pool_start(&place, &watch->fetch_pool.pool, round_work, watch, &error)) {
        watch->graded = NULL;
        note_fault(watched, error_text(&error));
    }
}

void rounds_advance(Watch *watch) {
    VEC_EACH (watched, &watch->tasks) {
        if (!watched->retries && clock_seconds() >= watched->next_retry)
            watched->retries = watched->has_chores = true;
        if (watched->sweep.moment && sweep_is_owed(watched))
            watch->sweep_first = clock_seconds() + PAUSE;
    }
    if (clock_seconds() < watch->sweep_first) {
        tell_to_stop(watch);
        return;
    }
    if (watch->graded)
        return;
    Watched *watched = choose(watch, false);
    watched = watched ? watched : choose(watch, true);
    if (watched)
        start(watch, watched);
}

static void log_round(Watched *watched, const json_t *facts, Lane lane) {
    size_t finished = (size_t)json_get_integer(facts, "finished");
    const char *set_aside = json_get_text(facts, "set_aside");
    if (lane == LANE_CHORES && !json_get_bool(facts, "gave_way"))
        log_event(watched, "graded the older or unfinished attempts of %zu student%s", finished,
                  text_plural(finished));
    else if (lane < LANE_CHORES && finished)
        log_event(watched, "graded the newest attempt of %zu student%s", finished,
                  text_plural(finished));
    const char *fault = json_get_text(facts, "follow_up_fault");
    if (fault)
        log_fault(&watched->follow_up_fault, watched, "the results are stored, but", fault);
    else
        string_dispose(&watched->follow_up_fault);
    if (set_aside)
        log_event(watched, "%s: takes long to grade, so the others go first", set_aside);
}

static void take_outcome(Watched *watched, const json_t *facts) {
    Lane lane = (Lane)json_get_integer(facts, "lane");
    bool gave_way = json_get_bool(facts, "gave_way");
    log_round(watched, facts, lane);
    string_dispose(&watched->grading_fault);
    json_decref(watched->slow);
    watched->slow = json_incref(json_object_get(facts, "slow"));
    watched->has_news = watched->has_news || (lane == LANE_NEWEST && gave_way);
    watched->has_chores = watched->has_chores || lane != LANE_NONE;
    if (watched->retries && lane >= LANE_CHORES && !gave_way) {
        watched->retries = false;
        watched->next_retry = clock_seconds() + RETRY_EVERY;
    }
}

void rounds_finish(Watch *watch, const Evidence *evidence) {
    Watched *watched = watch->graded;
    const char *fault = evidence_fault(evidence);
    watch->graded = NULL;
    watched->next_round = clock_seconds() + PAUSE;
    if (!fault)
        take_outcome(watched, evidence->facts);
    else if (watch->round_stopped)
        watched->has_news = true;
    else
        note_fault(watched, fault);
}
