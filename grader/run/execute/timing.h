// Times a program against a yardstick, on cores or GPUs that it has to itself.
#ifndef EXECUTE_TIMING_H
#define EXECUTE_TIMING_H

#include "execute/run.h"

typedef struct {
    RunOrder timed;
    RunOrder yardstick; // the reference in the same shape, or the same program on one core
    bool yardstick_is_ours;
    const char *batch_done; // for a cadence: the pattern of the line that answers a batch
    // Of the serial program's timing, if any. Its time is kept with this one's, as Slurm's jobs
    // each take their own.
    Digest serial_key;
    double serial_seconds;
} TimingOrder;

// The evidence is that of the fastest timed run, so that its output is judged too, and "timing".
// A run that did not end cleanly comes back in its place, without "timing".
Job timing_job(const TimingOrder *order);
// The same for a program by itself, on this model of processor.
Job timing_serial_job(const RunOrder *order);

// Private to this folder. Whether every rank ended by itself, and as cleanly as in `other`, if any.
bool timing_ended_as(const Evidence *run, const Evidence *other);
// Makes `run` the job's evidence, and leaves the former in its place.
void timing_keep(Evidence *out, Evidence *run);
// The job's work for a cadence. The evidence has "batches" and "timing" however the run ended.
bool timing_of_cadence(Evidence *out, const TimingOrder *order, const Site *site, Error *error);
// The job's work where the yardstick is the reference on a GPU. The evidence is the last run's.
bool timing_on_gpus(Evidence *out, const TimingOrder *order, const Site *site, Error *error);

#endif
