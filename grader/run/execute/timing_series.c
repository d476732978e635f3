#include "execute/timing_series.h"

#include "base/clock.h"

#include <math.h>

enum { MIN_ROUNDS = 3, MAX_ROUNDS = 12 };
// No further round starts after this many seconds.
static const double BUDGET = 60;
// Two times agree within this share, or within this many seconds.
static const double AGREEMENT = 0.03, RESOLUTION = 0.005;
// A best time of which more than this share was lost to other processes is no measurement.
static const double DISTURBANCE = 0.1;

Series series_of(RunOrder order) {
    return (Series){order, INFINITY, INFINITY, 0};
}

Cores timing_cores(const RunOrder *order, const Site *site) {
    Cores cores = {0};
    for (size_t i = 0; i < site->cores.count && i < (size_t)order->ranks * (size_t)order->threads;
         i++)
        *VEC_ADD(site->arena, &cores) = site->cores.items[i];
    return cores;
}

bool series_launch(Evidence *out, const Series *series, const Site *site, Error *error) {
    Cores cores = timing_cores(&series->order, site);
    return run_once(out, &series->order, site, &cores, error);
}

bool series_add(Series *series, const Evidence *run) {
    double seconds = json_get_number(run->facts, "seconds");
    series->second = fmin(series->second, fmax(series->best, seconds));
    if (seconds >= series->best)
        return false;
    series->best = seconds;
    series->lost = json_get_number(run->facts, "lost_seconds");
    return true;
}

static bool is_disturbed(const Series *series) {
    return series->lost > fmax(DISTURBANCE * series->best, 10 * RESOLUTION);
}

bool series_is_stable(const Series *series) {
    return series->second - series->best <= fmax(AGREEMENT * series->best, RESOLUTION) &&
           !is_disturbed(series);
}

bool series_check_quiet(const Series *series, Error *error) {
    return !is_disturbed(series) ||
           fail(error, "other processes kept using the cores while the program was timed; "
                       "grade again when the machine is quiet");
}

Rounds rounds_start(void) {
    return (Rounds){0, clock_seconds() + BUDGET};
}

bool rounds_go_on(const Rounds *rounds, bool stable) {
    return rounds->done < MIN_ROUNDS ||
           (!stable && rounds->done < MAX_ROUNDS && clock_seconds() < rounds->deadline);
}
