#include "execute/timing.h"

#include "execute/timing_series.h"

enum { TIMED, YARDSTICK, TIMED_LAUNCH, YARDSTICK_LAUNCH, SERIES_COUNT };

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
        SCOPED(evidence_dispose) Evidence run = evidence_new();
        if (!series_launch(&run, &all[i], site, error))
            return false;
        bool students = i == TIMED || (i == YARDSTICK && !order->yardstick_is_ours);
        if (timing_ended_as(&run, i == YARDSTICK ? out : NULL)) {
            if (series_add(&all[i], &run) && i == TIMED)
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

static bool time_on_cores(Evidence *out, const TimingOrder *order, const Site *site, Error *error) {
    Series all[SERIES_COUNT] = {
        [TIMED] = series_of(order->timed),
        [YARDSTICK] = series_of(order->yardstick),
        [TIMED_LAUNCH] = series_of(run_order_for_empty_program(&order->timed)),
        [YARDSTICK_LAUNCH] = series_of(run_order_for_empty_program(&order->yardstick))};
    Rounds rounds = rounds_start();
    bool stable = false, program_failed = false;
    for (; rounds_go_on(&rounds, stable); rounds.done++) {
        if (!run_round(&program_failed, out, all, order, site, error))
            return false;
        if (program_failed)
            return true;
        stable = series_is_stable(&all[TIMED]) && series_is_stable(&all[YARDSTICK]);
    }
    if (!series_check_quiet(&all[TIMED], error) || !series_check_quiet(&all[YARDSTICK], error))
        return false;
    json_object_set_new(out->facts, "timing",
                        json_pack("{sfsfsisb}", "seconds", all[TIMED].best - all[TIMED_LAUNCH].best,
                                  "yardstick_seconds",
                                  all[YARDSTICK].best - all[YARDSTICK_LAUNCH].best, "rounds",
                                  rounds.done, "stable", stable));
    return true;
}

static bool perform(Evidence *out, const void *context, const Site *site, Error *error) {
    const TimingOrder *order = context;
    if (order->batch_done)
        return timing_of_cadence(out, order, site, error);
    if (!(goes_by_gpu_time(order) ? timing_on_gpus : time_on_cores)(out, order, site, error))
        return false;
    json_t *timing = json_object_get(out->facts, "timing");
    if (timing && order->serial_key.hex[0])
        json_put_number(timing, "serial_seconds", order->serial_seconds);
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
    if (order->serial_key.hex[0])
        hasher_add_text(&key, order->serial_key.hex);
    job.key = hasher_finish(&key);
    job.perform = perform;
    job.suffices = suffices;
    job.order = order;
    job.needs_gpus_alone = goes_by_gpu_time(order);
    job.needs_machine_alone = !job.needs_gpus_alone || order->batch_done;
    return job;
}
