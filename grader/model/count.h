// What a counted run says of a program. Work is in instructions of the student's code.
#ifndef MODEL_COUNT_H
#define MODEL_COUNT_H

#include "base/hash.h"
#include "base/vec.h"

// Why a program is slow. It costs no points.
typedef struct {
    const char *kind, *where, *text;
    int weight; // the thousandths of the run's time that mending it may save
} SpeedAdvice;

typedef VEC(SpeedAdvice) SpeedAdvices;

typedef struct {
    double work, chain; // the chain is 0 only if the run was not counted
    // What the speed-up is measured against, where the test marks by it; else 0.
    double serial_work;
    double reference_work, reference_chain; // or 0
    SpeedAdvices advice;
    Digest evidence; // the key of the counted run's, if it is kept
} RunCount;

// The work over the longest chain through it.
static inline double parallelism_of(double work, double chain) {
    return chain > 0 && work > chain ? work / chain : 1;
}

// The speed-up; or for an input of several `shares`, the weak efficiency. Doing less work than the
// yardstick, or hiding some in a library, raises neither.
static inline double counted_measure(const RunCount *count, int shares) {
    double own = count->work / shares;
    return (own < count->serial_work ? own : count->serial_work) / count->chain;
}

SpeedAdvices advice_copy(Arena *arena, const SpeedAdvices *list);
RunCount run_count_copy(Arena *arena, const RunCount *count);
// "answer.c:14: TEXT"
const char *advice_line(Arena *arena, const SpeedAdvice *advice);

#endif
