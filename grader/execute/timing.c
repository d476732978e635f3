#include "execute/timing.h"

#include "base/clock.h"

#include <math.h>

enum { MIN_ROUNDS = 3, MAX_ROUNDS = 12 };
// No further round starts after this many seconds.
static const double BUDGET = 60;
// Two times agree within this share, or within this many seconds.
static const double AGREEMENT = 0.03, RESOLUTION = 0.005;
// A best time of which more than this share was lost to other processes is no measurement.
static const double DISTURBANCE = 0.1;

// Noise only ever adds time, so the best of several is the estimate, once a second one confirms it.
typedef struct {
    RunOrder order;
    double best, second, lost;
} Series;

enum { TIMED, YARDSTICK, TIMED_LAUNCH, YARDSTICK_LAUNCH, SERIES_COUNT };

static bool is_disturbed(const Series *series) {
    return series->lost > fmax(DISTURBANCE * series->best, 10 * RESOLUTION);
}

static bool is_stable(const Series *series) {
    return series->second - series->best <= fmax(AGREEMENT * series->best, RESOLUTION) &&
           !is_disturbed(series);
}

// Returns whether this is the best time so far.
static bool add_sample(Series *series, const Evidence *run) {
    double seconds = json_get_number(run->facts, "seconds");
    series->second = fmin(series->second, fmax(series->best, seconds));
    if (seconds >= series->best)
        return false;
    series->best = seconds;
    series->lost = json_get_number(run->facts, "lost_seconds");
    return true;
}

bool timing_ended_as(const Evidence *run, const Evidence *other) {
    size_t number;
    const json_t *rank;
    json_array_foreach (json_object_get(run->facts, "ranks"), number, rank)
        if (!json_object_get(rank, "status"))
            return false;
    return !json_object_get(run->facts, "limit") &&
           (!other || json_get_bool(run->facts, "clean") == json_get_bool(other->facts, "clean"));
}

void timing_keep(Evidence *out, Evidence *run) {
    Evidence dropped = *out;
    *out = *run;
    *run = dropped;
}

static bool run_round(bool *program_failed, Evidence *out, Series *all, const TimingOrder *order,
                      const Site *site, Error *error) {
    for (int i = 0; i < SERIES_COUNT; i++) {
        const RunOrder *launch = &all[i].order;
        Cores cores = machine_pick_cores(site->arena, launch->ranks * launch->threads);
        SCOPED(evidence_dispose) Evidence run = evidence_new();
        if (!run_once(&run, launch, site, &cores, error))
            return false;
        bool students = i == TIMED || (i == YARDSTICK && !order->yardstick_is_ours);
        if (timing_ended_as(&run, i == YARDSTICK ? out : NULL)) {
            if (add_sample(&all[i], &run) && i == TIMED)
                timing_keep(out, &run);
        } else if (students && !json_get_bool(run.facts, "launch_in_doubt")) {
            json_put_bool(run.facts, "is_yardstick", i == YARDSTICK);
            timing_keep(out, &run);
            *program_failed = true;
            return true;
        } else {
            return fail(error, "%s failed while it was timed; run `pargrade verify`",
                        i == YARDSTICK ? "the reference" : "the launcher");
        }
    }
    return true;
}

static bool goes_by_gpu_time(const TimingOrder *order) {
    return order->timed.real_gpus && order->yardstick_is_ours;
}

static bool perform(Evidence *out, const void *context, const Site *site, Error *error) {
    const TimingOrder *order = context;
    if (order->batch_done)
        return timing_of_cadence(out, order, site, error);
    if (goes_by_gpu_time(order))
        return timing_on_gpus(out, order, site, error);
    Series all[SERIES_COUNT] = {
        [TIMED] = {order->timed, INFINITY, INFINITY, 0},
        [YARDSTICK] = {order->yardstick, INFINITY, INFINITY, 0},
        [TIMED_LAUNCH] = {run_order_for_empty_program(&order->timed), INFINITY, INFINITY, 0},
        [YARDSTICK_LAUNCH] = {run_order_for_empty_program(&order->yardstick), INFINITY, INFINITY,
                              0}};
    double deadline = clock_seconds() + BUDGET;
    bool stable = false, program_failed = false;
    int rounds = 0;
    while (rounds < MIN_ROUNDS || (!stable && rounds < MAX_ROUNDS && clock_seconds() < deadline)) {
        if (!run_round(&program_failed, out, all, order, site, error))
            return false;
        if (program_failed)
            return true;
        rounds++;
        stable = is_stable(&all[TIMED]) && is_stable(&all[YARDSTICK]);
    }
    if (is_disturbed(&all[TIMED]) || is_disturbed(&all[YARDSTICK]))
        return fail(error, "other processes kept using the cores while the program was timed; "
                           "grade again when the machine is quiet");
    json_object_set_new(out->facts, "timing",
                        json_pack("{sfsfsisb}", "seconds", all[TIMED].best - all[TIMED_LAUNCH].best,
                                  "yardstick_seconds",
                                  all[YARDSTICK].best - all[YARDSTICK_LAUNCH].best, "rounds",
                                  rounds, "stable", stable));
    return true;
}

static bool suffices(const Evidence *evidence, const void *context) {
    const TimingOrder *order = context;
    return run_job(&order->timed).suffices(evidence, &order->timed);
}

Job timing_job(const TimingOrder *order) {
    Job job = run_job(&order->timed), yardstick = run_job(&order->yardstick);
    Hasher key = hasher_start();
    hasher_add_text(&key, "timing");
    hasher_add_text(&key, job.key.hex);
    hasher_add_text(&key, yardstick.key.hex);
    if (order->batch_done)
        hasher_add_text(&key, order->batch_done);
    job.key = hasher_finish(&key);
    job.perform = perform;
    job.suffices = suffices;
    job.order = order;
    job.needs_gpus_alone = goes_by_gpu_time(order);
    job.needs_machine_alone = !job.needs_gpus_alone || order->batch_done;
    return job;
}
