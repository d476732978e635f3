#include "execute/gpu_health.h"
#include "execute/timing.h"
#include "execute/timing_series.h"

#include <math.h>

enum { ROUNDS = 3 };

static const json_t *batches_of(const Evidence *run) {
    return json_object_get(run->facts, "batches");
}

static bool answered_all(const Evidence *run) {
    const json_t *batches = batches_of(run);
    return timing_ended_as(run, NULL) && json_get_bool(run->facts, "clean") &&
           json_get_integer(batches, "answered") == json_get_integer(batches, "count") &&
           !json_get_bool(batches, "rewritten");
}

static double slowest_of(const Evidence *run) {
    return json_get_number(batches_of(run), "at_least");
}

// Leaves the run whose slowest batch was the fastest, or else the first that went wrong.
static bool run_rounds(Evidence *out, RunOrder order, const char *done, const Site *site,
                       Error *error) {
    // A GPU's driver has threads of its own.
    Cores cores = {0};
    if (!order.real_gpus)
        cores = timing_cores(&order, site);
    order.batch_done = done;
    double best = INFINITY;
    for (int round = 0; round < ROUNDS && best > 0; round++) {
        SCOPED(evidence_dispose) Evidence run = evidence_new();
        if (!run_once(&run, &order, site, &cores, error))
            return false;
        double slowest = answered_all(&run) ? slowest_of(&run) : -1;
        if (slowest < best) {
            best = slowest;
            timing_keep(out, &run);
        }
    }
    return true;
}

bool timing_of_cadence(Evidence *out, const TimingOrder *order, const Site *site, Error *error) {
    SCOPED(evidence_dispose) Evidence reference = evidence_new();
    if ((site->gpus.count && !gpus_are_idle(site, error)) ||
        !run_rounds(&reference, order->yardstick, order->batch_done, site, error))
        return false;
    if (!answered_all(&reference))
        return fail(error, "the reference failed when it was fed one line at a time; it must print "
                           "a line that matches \"done\" before it reads the next");
    if (!run_rounds(out, order->timed, order->batch_done, site, error))
        return false;
    if (json_get_bool(out->facts, "launch_in_doubt"))
        return fail(error, "the launcher failed while it was timed; run `pargrade verify`");
    Series best = series_of(order->timed);
    series_add(&best, out);
    if (slowest_of(out) > 0 && !series_check_quiet(&best, error))
        return false;
    json_object_set_new(out->facts, "timing",
                        json_pack("{sfsf}", "seconds", slowest_of(out), "yardstick_seconds",
                                  slowest_of(&reference)));
    return !site->gpus.count || gpus_are_idle(site, error);
}
