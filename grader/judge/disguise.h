// Tells a right output that was made without the parallel work that the task is about. Pure.
//
// An honest answer must never be accused. So each rule needs a reference that clearly does, in the
// same run, what the answer does next to none of.
#ifndef JUDGE_DISGUISE_H
#define JUDGE_DISGUISE_H

#include "judge/count.h"

// What a plain run shows, without a count.
typedef struct {
    Strings idle;      // the required functions that it called, but only so that nothing moved
    bool entered_main; // on some rank
    bool foot_called;  // a call of MPI came from the foot
    double messages, collectives; // of all ranks
} Signs;

Signs signs_read(Arena *arena, const Task *task, const Run *run, const Evidence *plain);

// A line for each function that is idle in the answer and not in the reference; else NULL.
const char *disguise_in_calls(Arena *arena, const Signs *answer, const Signs *reference);

// Whether the reference's run is long and parallel enough to judge an answer by.
bool disguise_can_show(const Run *run, const Count *reference);
// Whether `disguise_in_work` has to know the answer's work on one rank.
bool disguise_needs_work_alone(const Run *run, const Count *answer, const Count *reference);
// What gives the answer away, or NULL. `work_alone` is 0 if it is not known.
const char *disguise_in_work(Arena *arena, const Run *run, const Count *answer,
                             const Count *reference, double work_alone);

// All that an answer is held against in one run. A kit has it in place of the reference.
typedef struct {
    Signs signs;
    Count count;
    double serial_work; // for marks; else 0
} Yardstick;

// It has figures only, and nothing of the reference's text.
json_t *yardstick_to_json(const Yardstick *yardstick);
Yardstick yardstick_from_json(Arena *arena, const json_t *json);

#endif
