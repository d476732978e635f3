// Reads a counted run, and says where its work lies. Pure.
#ifndef JUDGE_COUNT_H
#define JUDGE_COUNT_H

#include "base/json.h"
#include "judge/judge.h"

enum { WHOLE_RANK = -1 };

// Work, and who did it where.
typedef struct {
    double work;
    int rank, thread; // or WHOLE_RANK
    bool on_gpu;
    const char *where; // NULL unless it is a line of the student's
} WorkShare;

typedef struct {
    const char *problem; // why there is no count; then the rest is empty
    double work, chain;
    double sent; // bytes, between ranks
    bool reached_foot;
    WorkShare busiest_rank, busiest_thread;
    double by_other_threads; // than each rank's busiest
    WorkShare serial;        // the place that adds most to the chain
    struct {
        double work;
        double useful, copying; // what many threads did at once, in kernels of either kind
    } gpu;
    SpeedAdvices advice;
} Count;

Count count_read(Arena *arena, const Evidence *counted);
Count count_copy(Arena *arena, const Count *count);

// ", in the loop at answer.c:14", or "" if the place is not known.
const char *count_describe_place(Arena *arena, const WorkShare *share);
// "rank 0 does 97% of the work, in the loop at answer.c:14"
const char *count_describe_share(Arena *arena, const Run *run, const Count *count,
                                 const WorkShare *share);
// What most keeps the program from a full speed-up, or NULL. `serial_work` is 0 if it is not known.
const char *count_describe_limit(Arena *arena, const Run *run, const Count *count,
                                 double serial_work);
// The advice that is not about the task itself, and what a comparison adds. `reference` may be
// NULL.
SpeedAdvices count_own_advice(Arena *arena, const Run *run, const Count *count,
                              const Count *reference);

// The marks of a run whose test goes by counted work.
Ruling judge_counted_speed(Arena *arena, const Run *run, const RunCount *count);

#endif
