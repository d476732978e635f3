#include "app/watch/round.h"

#include "base/clock.h"
#include "store/polling.h"
#include "store/results.h"

#include "app/class/grading.h"
#include "app/class/setup.h"
#include "app/report/report.h"
#include <math.h>

enum { SHORTEST_SLICE = 3 };

typedef struct {
    Lane lane;
    int64_t last_fetch;
} Need;

typedef struct {
    Arena arena;
    const Watch *watch;
    const Watched *watched;
    const Class *class;
    Store store;
    GradedTask graded;
    Need *needs; // by member
    json_t *slow;
    Lane lane;
    Plan *plan;
    double slice, progressed_at;
    size_t done;
    bool gave_way;
} Round;

static void round_dispose(Round *round) {
    store_dispose(&round->store);
    json_decref(round->slow);
    arena_dispose(&round->arena);
}

static bool has_verdict(const Result *result, Verdict verdict) {
    VEC_EACH (run, &result->runs)
        if (run->verdict == verdict)
            return true;
    return result->verdict == verdict;
}

// Whether the student's result is older than the pass or that fetch.
static bool is_behind(bool *out, Round *round, const Member *member, int64_t fetch, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const GradedWork *work;
    Basis basis;
    bool read =
        results_last(&work, &basis, &arena, &round->store, round->watched->name, member->id, error);
    *out = basis.pass < round->class->pass || basis.fetch < fetch;
    return read;
}

static bool find_need(Need *out, Round *round, const Member *member, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Grade grade;
    bool behind;
    if (!polling_last_fetch(&out->last_fetch, &round->store, round->watched->name, member->id,
                            error) ||
        !is_behind(&behind, round, member, out->last_fetch, error) ||
        !graded_grade(&grade, &arena, &round->graded, member, error))
        return false;
    behind = behind || grade.outdated;
    bool slow = has_verdict(&grade.tests, VERDICT_TIMEOUT) ||
                (behind && json_get_bool(round->watched->slow, member->id));
    bool chore = grade.tests.attempts_pending ||
                 (round->watched->retries && has_verdict(&grade.tests, VERDICT_INTERNAL_ERROR));
    if (slow)
        json_put_bool(round->slow, member->id, true);
    out->lane = !out->last_fetch ? LANE_NONE
                : behind         ? (slow ? LANE_SLOW : LANE_NEWEST)
                : chore          ? LANE_CHORES
                                 : LANE_NONE;
    return true;
}

static bool find_needs(Round *round, Error *error) {
    round->needs = arena_alloc(&round->arena, round->class->members.count * sizeof(Need));
    round->lane = LANE_NONE;
    VEC_EACH (member, &round->class->members) {
        Need *need = &round->needs[member - round->class->members.items];
        if (!find_need(need, round, member, error))
            return false;
        round->lane = need->lane < round->lane ? need->lane : round->lane;
    }
    return true;
}

// Long enough for any run to end and be kept, so that giving way never undoes all progress.
static double slice_for(const Task *task) {
    double slice = SHORTEST_SLICE;
    VEC_EACH (run, &task->runs)
        slice = fmax(slice, 2 * run->limits.timeout * run->repeat);
    return slice;
}

// The newest attempts give way only when nobody has been finished for a slice.
static void give_way_in_time(const Progress *progress, void *context) {
    Round *round = context;
    bool newest = round->lane == LANE_NEWEST;
    if (newest && progress->done > round->done)
        round->progressed_at = clock_seconds();
    round->done = progress->done;
    size_t left = progress->total - progress->done;
    bool others_wait = *round->watch->news_waiting || (newest && left > 1);
    int *interruption = &round->plan->runner->interruption;
    if (left && others_wait && !*interruption &&
        clock_seconds() > round->progressed_at + round->slice) {
        round->gave_way = true;
        *interruption = SIGTERM;
    }
}

static bool grade_lane(Round *round, Error *error) {
    size_t count = round->class->members.count;
    bool *chosen = arena_alloc(&round->arena, count * sizeof(bool));
    int64_t pass;
    for (size_t i = 0; i < count; i++)
        chosen[i] = round->needs[i].lane == round->lane;
    if (!polling_last_pass(&pass, &round->store, round->watched->name, error))
        return false;
    // While this waited for the lock, a `grade` may have worked from newer files.
    if (pass != round->class->pass)
        return true;
    ClassWork work = {.executor = round->watch->order->executor,
                      .chosen = chosen,
                      .most_attempts = round->lane != LANE_CHORES};
    round->slice = slice_for(round->plan->task);
    round->progressed_at = clock_seconds();
    // On a cluster the time goes into waiting in its queue, which giving way would only repeat.
    ProgressSink sink = {give_way_in_time, round};
    return class_grade(round->plan, round->class, &work,
                       work.executor == executor_local ? &sink : NULL, error) ||
           round->gave_way;
}

// The scheduler serves hand-ins in their order, so the first that is unfinished held the others up.
static bool count_finished(json_t *facts, Round *round, Error *error) {
    int64_t chosen = 0, finished = 0;
    bool blames = round->gave_way && round->lane == LANE_NEWEST;
    VEC_EACH (member, &round->class->members) {

        const Need *need = &round->needs[member - round->class->members.items];
        bool behind;
        if (need->lane != round->lane)
            continue;
        if (!is_behind(&behind, round, member, need->last_fetch, error))
            return false;
        chosen++;
        finished += !behind;
        if (behind && blames) {
            json_put_text(facts, "set_aside", member->id);
            json_put_bool(round->slow, member->id, true);
            blames = false;
        }
    }
    json_put_integer(facts, "chosen", chosen);
    json_put_integer(facts, "finished", finished);
    return true;
}

static bool grade_with_plan(json_t *facts, Round *round, Error *error) {
    const WatchOrder *order = round->watch->order;
    ACTION(action, order->caller);
    action.task = round->graded.task;
    action.course = action.task->course;
    return setup_take_turn(&action, &order->options->run, error) &&
           setup_plan(&round->plan, &action, round->class, NULL, error) &&
           grade_lane(round, error) && count_finished(facts, round, error);
}

// A round follows every change of the results, staff's too, even if it has nothing to grade.
static void write_report(json_t *facts, Round *round) {
    SCOPED(error_dispose) Error error = {0};
    const WatchOptions *options = round->watch->order->options;
    const char *folder = options->tasks.count > 1
                             ? path_join(&round->arena, options->report, round->watched->name)
                             : options->report;
    GradedTask graded;
    ReportOutcome outcome;
    if (graded_task_read(&graded, &round->arena, &round->store, round->graded.task, &error) &&
        report_write(&outcome, &round->arena, &graded, folder, &error))
        return;
    error_add_context(&error, "the report was not written");
    json_put_text(facts, "follow_up_fault", error_text(&error));
}

bool round_work(Evidence *out, const void *context, Error *error) {
    const Watch *watch = context;
    SCOPED(round_dispose)
    Round round = {.watch = watch,
                   .watched = watch->graded,
                   .class = &watch->graded->reading.class,
                   .slow = json_object()};
    // SQLite's connections do not survive a fork.
    if (!store_open(&round.store, &round.arena, watch->store.folder, STORE_DURABLE, error) ||
        !graded_task_of(&round.graded, &round.arena, &round.store, round.watched->reading.task,
                        round.class, NULL, error) ||
        !find_needs(&round, error) ||
        (round.lane != LANE_NONE && !grade_with_plan(out->facts, &round, error)))
        return false;
    if (watch->order->options->report)
        write_report(out->facts, &round);
    json_put_integer(out->facts, "lane", round.lane);
    json_put_bool(out->facts, "gave_way", round.gave_way);
    json_object_set(out->facts, "slow", round.slow);
    return true;
}
