#include "app/watch/loop.h"

#include "app/watch/journal.h"
#include "app/watch/log.h"
#include "app/watch/looks.h"
#include "app/watch/reading.h"
#include "app/watch/rounds.h"
#include "app/watch/sweep.h"
#include "base/clock.h"
#include "base/text.h"
#include "base/units.h"
#include "store/polling.h"

#include "app/class/setup.h"
#include "app/class/summary.h"
#include <math.h>
#include <sys/mman.h>

// Seconds. While it polls, the watch waits only briefly for the database, and tries again later.
static const double TICK = 0.2, WRITE_EVERY = 0.5, REFRESH_EVERY = 1, BRIEF_PATIENCE = 0.25,
                    LAST_PATIENCE = 120;

static void watch_dispose(Watch *watch) {
    rounds_stop(watch);
    fetch_pool_dispose(&watch->fetch_pool);
    VEC_EACH (watched, &watch->tasks) {
        reading_dispose(watched);
        json_decref(watched->slow);
        string_dispose(&watched->reading_fault);
        string_dispose(&watched->grading_fault);
        string_dispose(&watched->follow_up_fault);
        fd_dispose(&watched->lock);
    }
    if (watch->news_waiting)
        munmap(watch->news_waiting, sizeof *watch->news_waiting);
    string_dispose(&watch->store_fault);
    scratch_folder_dispose(&watch->scratch);
    store_dispose(&watch->store);
    arena_dispose(&watch->journal.arena);
    arena_dispose(&watch->arena);
}

bool watch_take_lock(int *lock, const Store *store, const char *task, Error *error) {
    SCOPED(string_dispose) char *path = xformat("%s/watch-%s.lock", store->folder, task);
    LockOutcome outcome = lock_try(lock, path, error);
    if (outcome == LOCK_BUSY)
        return fail_busy(error, "another `watch` of %s is running; stop that one first", task);
    return outcome == LOCK_TAKEN;
}

// Both would grade, and begin passes of their own.
static bool check_no_server(Watch *watch, Error *error) {
    SCOPED(fd_dispose) int lock = -1;
    LockOutcome outcome =
        lock_try(&lock, setup_server_lock_path(&watch->arena, &watch->store), error);
    if (outcome == LOCK_BUSY)
        return fail_busy(error,
                         "`serve` is running, and watches this course's repositories itself");
    return outcome == LOCK_TAKEN;
}

static bool add_task(Watch *watch, const char *name, Error *error) {
    Watched *watched = VEC_ADD(&watch->arena, &watch->tasks);
    *watched = (Watched){.name = name,
                         .notices = &watch->order->caller->notices,
                         .lock = -1,
                         .horizon = (int64_t)wall_clock()};
    return watch_take_lock(&watched->lock, &watch->store, name, error);
}

static void log_start(const Watch *watch, const Watched *watched) {
    SCOPED(arena_dispose) Arena arena = {0};
    const Schedule *schedule = course_schedule(watched->reading.task->course, watched->name);
    size_t count = 0;
    VEC_EACH (target, &watched->targets)
        count += (*target)->members.count;
    log_event(watched, "watching the work of %zu student%s, every %s", count, text_plural(count),
              format_duration(&arena, watch->order->options->pace.interval));
    if (!is_open(watched))
        log_event(watched, "polling begins when the task opens, %s",
                  log_time(&arena, watched,
                           course_first_opening(watched->reading.task->course, watched->name)));
    if (!schedule->closes && !watch->order->until && !watch->order->is_served)
        log_event(watched, "the task never closes, so the watch goes on until it is stopped");
}

static bool open_watch(Watch *watch, Error *error) {
    const char *folder = store_folder_of(&watch->arena, watch->order->course->root);
    void *shared = mmap(NULL, sizeof *watch->news_waiting, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return fail_errno(error, "cannot start the watch");
    watch->news_waiting = shared;
    if (!store_open(&watch->store, &watch->arena, folder, STORE_DURABLE, error) ||
        (!watch->order->is_served && !check_no_server(watch, error)) ||
        !setup_check_clock(&watch->store, watch->order->course, error) ||
        !scratch_folder_open(&watch->scratch, &watch->arena, folder, error))
        return false;
    VEC_EACH (name, &watch->order->tasks)
        if (!add_task(watch, *name, error))
            return false;
    VEC_EACH (watched, &watch->tasks) {
        if (!reading_first(watch, watched, error) ||
            !polling_set_finished(&watch->store, watched->name, false, error))
            return false;
        log_start(watch, watched);
    }
    store_set_patience(&watch->store, BRIEF_PATIENCE);
    watch->began = clock_seconds();
    return fetch_pool_init(&watch->fetch_pool, error);
}

// Staff's commands may have moved a student's dates, or made a result out of date.
static bool notice_others(Watch *watch, Error *error) {
    int64_t writes;
    if (!polling_foreign_writes(&writes, &watch->store, error))
        return false;
    VEC_EACH (watched, &watch->tasks) {
        if (writes != watch->foreign_writes) {
            watched->terms_known = false;
            watched->has_chores = true;
        }
        if (!reading_refresh(watch, watched, error))
            return false;
    }
    watch->foreign_writes = writes;
    return true;
}

static bool has_come(double *time, double period) {
    bool come = clock_seconds() >= *time;
    if (come)
        *time = clock_seconds() + period;
    return come;
}

static bool keep_books(Watch *watch, Error *error) {
    SCOPED(error_dispose) Error later = {0};
    bool refreshed = !has_come(&watch->next_refresh, REFRESH_EVERY) || notice_others(watch, error);
    // These go on even if the files cannot be read.
    Error *fault = refreshed ? error : &later;
    VEC_EACH (watched, &watch->tasks)
        if ((!watched->terms_known && !sweep_read_terms(watch, watched, fault)) ||
            (!watched->gaps_recorded && !sweep_record_gaps(watch, watched, fault)))
            return false;
    return (!has_come(&watch->journal.next_write, WRITE_EVERY) || journal_write(watch, fault)) &&
           refreshed;
}

static void try_to_keep_books(Watch *watch) {
    SCOPED(error_dispose) Error error = {0};
    if (clock_seconds() < watch->store_rests)
        return;
    if (!keep_books(watch, &error)) {
        log_fault(&watch->store_fault, watch->tasks.items,
                  "polling goes on, and what it finds is written later", error_text(&error));
        watch->store_rests = clock_seconds() + REFRESH_EVERY;
    } else if (!watch->journal.entries.count) {
        string_dispose(&watch->store_fault);
    }
}

static void log_first_poll(const Watch *watch, Watched *watched) {
    if (!is_open(watched))
        watched->polled_once = true;
    VEC_EACH (target, &watched->targets)
        if (watched->polled_once || !(*target)->tried)
            return;
    if (!watched->polled_once)
        log_event(watched, "polled %zu repositor%s in %.2f s", watched->targets.count,
                  watched->targets.count == 1 ? "y" : "ies", clock_seconds() - watch->began);
    watched->polled_once = true;
}

static bool is_over(const Watch *watch) {
    if (watch->order->is_served)
        return false;
    VEC_EACH (watched, &watch->tasks)
        if (!watched_has_ended(watched) || !rounds_are_over(watch, watched))
            return false;
    return !watch->journal.entries.count && !fetch_pool_count_busy(&watch->fetch_pool);
}

static double time_to_wait(const Watch *watch) {
    double wait = TICK;
    VEC_EACH (watched, &watch->tasks)
        if (watched->coming[0])
            wait = fmin(wait, (double)watched->coming[0] - wall_clock());
    return wait;
}

// What is found while the clock is set back would be dated too early.
static bool clock_is_sound(Watch *watch) {
    int64_t now = clock_unix_time();
    bool was_behind = watch->clock_is_behind;
    watch->latest_time = now > watch->latest_time ? now : watch->latest_time;
    watch->clock_is_behind = now < watch->latest_time - CLOCK_TOLERANCE;
    if (watch->clock_is_behind && !was_behind)
        log_event(watch->tasks.items,
                  "the clock has been set back, so polling waits until it has caught up; if it is "
                  "right now, stop the watch, and run `pargrade grade --trust-clock` once");
    return !watch->clock_is_behind;
}

// Gives the signal that interrupted it, or 0.
static int take_turn(Watch *watch) {
    // Before any answer is taken, as one that comes after a moment may have to be thrown away.
    VEC_EACH (watched, &watch->tasks)
        sweep_advance(watch, watched);
    looks_finish(watch);
    if (clock_is_sound(watch))
        looks_start(watch);
    VEC_EACH (watched, &watch->tasks)
        log_first_poll(watch, watched);
    try_to_keep_books(watch);
    if (!watch->order->is_served)
        rounds_advance(watch);
    PoolNews news = fetch_pool_wait(&watch->fetch_pool, time_to_wait(watch));
    if (news.event == POOL_FINISHED)
        rounds_finish(watch, &news.evidence);
    evidence_dispose(&news.evidence);
    return news.signal;
}

static bool conclude(Watch *watch, Error *error) {
    ACTION(action, watch->order->caller);
    VEC_EACH (watched, &watch->tasks) {
        GradedTask graded;
        ClassSummary summary;
        log_event(watched, "the watch is over");
        if (!polling_set_finished(&watch->store, watched->name, true, error) ||
            !graded_task_of(&graded, &watch->arena, &watch->store, watched->reading.task,
                            &watched->reading.class, NULL, error) ||
            !summary_make(&summary, &action, &graded, error))
            return false;
        watch->order->options->conclude(&summary, watch->order->options->context);
    }
    VEC_EACH (watched, &watch->tasks)
        if (watched->grading_fault || watched->follow_up_fault)
            return fail(error, "%s: %s", watched->name,
                        watched->grading_fault ? watched->grading_fault : watched->follow_up_fault);
    return true;
}

bool watch_loop(const WatchOrder *order, Error *error) {
    int *interruption = &order->caller->interruption;
    SCOPED(watch_dispose) Watch watch = {.order = order};
    // A reader of the log that goes away must not take the deadline with it.
    signal(SIGPIPE, SIG_IGN);
    if (!open_watch(&watch, error))
        return false;
    try_to_keep_books(&watch);
    while (!*interruption && !is_over(&watch))
        *interruption = take_turn(&watch);
    rounds_stop(&watch);
    store_set_patience(&watch.store, LAST_PATIENCE);
    if (!journal_write(&watch, error))
        return false;
    return *interruption ? fail_interrupted(error) : conclude(&watch, error);
}
