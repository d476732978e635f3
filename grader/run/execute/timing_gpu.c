#include "execute/gpu_health.h"
#include "execute/timing.h"

#include "base/clock.h"

#include <math.h>

enum { MIN_ROUNDS = 3, MAX_ROUNDS = 8 };
static const double BUDGET = 60;
static const double AGREEMENT = 0.03, RESOLUTION = 5e-6;
// A program may spend this much more than the reference on the host for nothing: a share, and
// seconds. Seen from outside, the driver's start-up is in it, which varies much.
static const double HOST_MARGIN = 0.5, HOST_SLACK = 0.01, OUTSIDE_SLACK = 1;

// Each is the least of all rounds. Of several ranks, the slowest counts.
typedef struct {
    double gpu, second_gpu;
    double host;    // outside CUDA and NCCL, by the observer's clock
    double outside; // the whole run less the GPU's time, by our own
} Times;

static Times times_of(const Evidence *run) {
    Times times = {0};
    double whole =
        json_get_number(run->facts, "seconds") - json_get_number(run->facts, "lost_seconds");
    size_t number, index;
    const json_t *rank, *event;
    json_array_foreach (json_object_get(run->facts, "ranks"), number, rank) {
        const json_t *record = NULL;
        json_array_foreach (json_object_get(rank, "events"), index, event)
            if (string_equal(json_get_text(event, "event"), "gpu_time"))
                record = event;
        // A rank that skipped its exit handlers has not said how it spent its time.
        times.gpu =
            fmax(times.gpu, record ? 1e-9 * json_get_number(record, "gpu_nanoseconds") : whole);
        times.host = fmax(times.host, 1e-9 * json_get_number(record, "host_nanoseconds"));
    }
    times.outside = whole - times.gpu;
    return times;
}

static void add_sample(Times *best, const Evidence *run) {
    Times times = times_of(run);
    best->second_gpu = fmin(best->second_gpu, fmax(best->gpu, times.gpu));
    best->gpu = fmin(best->gpu, times.gpu);
    best->host = fmin(best->host, times.host);
    best->outside = fmin(best->outside, times.outside);
}

static bool is_stable(const Times *times) {
    return times->second_gpu - times->gpu <= fmax(AGREEMENT * times->gpu, RESOLUTION);
}

// Work that was moved to the CPU costs what it takes there.
static double host_excess(const Times *timed, const Times *reference) {
    return fmax(0, fmax(timed->host - (1 + HOST_MARGIN) * reference->host - HOST_SLACK,
                        timed->outside - (1 + HOST_MARGIN) * reference->outside - OUTSIDE_SLACK));
}

// Its ranks, with no events but those of their kernels and copies.
static json_t *profiles_of(const Evidence *run) {
    json_t *ranks = json_array(), *rank, *event;
    size_t number, index;
    json_array_foreach (json_object_get(run->facts, "ranks"), number, rank) {
        json_t *events = json_array();
        json_array_foreach (json_object_get(rank, "events"), index, event)
            if (string_equal(json_get_text(event, "event"), "gpu_work"))
                json_array_append(events, event);
        json_array_append_new(ranks, json_pack("{so}", "events", events));
    }
    return ranks;
}

static bool run_timed(Evidence *out, const RunOrder *order, const Site *site, Error *error) {
    RunOrder timed = *order;
    timed.times_gpus = true;
    evidence_dispose(out);
    *out = evidence_new();
    return run_once(out, &timed, site, &(Cores){0}, error);
}

static bool is_usable(const Evidence *run, const Evidence *other) {
    return timing_ended_as(run, other) && !evidence_contended(run);
}

bool timing_on_gpus(Evidence *out, const TimingOrder *order, const Site *site, Error *error) {
    Times timed = {INFINITY, INFINITY, INFINITY, INFINITY}, reference = timed;
    SCOPED(evidence_dispose) Evidence yardstick = evidence_new();
    double deadline = clock_seconds() + BUDGET;
    bool stable = false;
    int rounds = 0;
    if (!gpus_are_idle(site, error))
        return false;
    while (rounds < MIN_ROUNDS || (!stable && rounds < MAX_ROUNDS && clock_seconds() < deadline)) {
        if (!run_timed(out, &order->timed, site, error))
            return false;
        if (!is_usable(out, NULL))
            return true;
        if (!run_timed(&yardstick, &order->yardstick, site, error))
            return false;
        if (evidence_contended(&yardstick)) {
            json_put_bool(out->facts, "contended", true);
            return true;
        }
        if (!is_usable(&yardstick, out))
            return fail(error, "the reference failed while it was timed; run `pargrade verify`");
        add_sample(&timed, out);
        add_sample(&reference, &yardstick);
        stable = is_stable(&timed) && is_stable(&reference);
        rounds++;
    }
    json_object_set_new(out->facts, "yardstick_ranks", profiles_of(&yardstick));
    double excess = host_excess(&timed, &reference);
    json_object_set_new(out->facts, "timing",
                        json_pack("{sfsfsfsisbsb}", "seconds", timed.gpu + excess, "host_seconds",
                                  excess, "yardstick_seconds", reference.gpu, "rounds", rounds,
                                  "stable", stable, "on_gpu", true));
    return gpus_are_idle(site, error);
}
