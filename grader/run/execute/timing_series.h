// The times of one launch, repeated. Private to this folder.
#ifndef EXECUTE_TIMING_SERIES_H
#define EXECUTE_TIMING_SERIES_H

#include "execute/run.h"

// Noise only ever adds time, so the best of several is the estimate, once a second one confirms it.
typedef struct {
    RunOrder order;
    double best, second, lost;
} Series;

typedef struct {
    int done;
    double deadline;
} Rounds;

Series series_of(RunOrder order);
// As many of the job's cores as the run has ranks and threads.
Cores timing_cores(const RunOrder *order, const Site *site);
// One launch, on a core for each rank and thread.
bool series_launch(Evidence *out, const Series *series, const Site *site, Error *error);
// Returns whether this is the best time so far.
bool series_add(Series *series, const Evidence *run);
bool series_is_stable(const Series *series);
// Fails if the best time lost too much to other processes to be a measurement.
bool series_check_quiet(const Series *series, Error *error);

Rounds rounds_start(void);
bool rounds_go_on(const Rounds *rounds, bool stable);

#endif
