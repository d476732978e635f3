// Times a program against a yardstick, on cores that it has to itself.
#ifndef EXECUTE_TIMING_H
#define EXECUTE_TIMING_H

#include "execute/run.h"

typedef struct {
    RunOrder timed;
    RunOrder yardstick; // the reference in the same shape, or the same program on one core
    bool yardstick_is_ours;
} TimingOrder;

// The evidence is that of the fastest timed run, so that its output is judged too, and "timing".
// A run that did not end cleanly comes back in its place, without "timing".
Job timing_job(const TimingOrder *order);

#endif
