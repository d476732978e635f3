// One worker's clock, and when and where it worked, in bounded room.
#ifndef INSIDE_COUNT_LOG_H
#define INSIDE_COUNT_LOG_H

#include "count/count.h"

enum { SPANS_MAX = 200, CANDIDATES = 8 };

// Added to a place where a kernel did the work.
#define PLACE_ON_GPU 0x80000000u

// Finds the places with the most work among many.
typedef struct {
    uint32_t places[CANDIDATES];
    uint64_t work[CANDIDATES];
} Votes;

void votes_add(Votes *votes, uint32_t place, uint64_t work);
void votes_merge(Votes *votes, const Votes *more);
// It may be somewhat too much.
uint64_t votes_for(const Votes *votes, uint32_t place);
// 0 if there were none.
uint32_t votes_winner(const Votes *votes);

// A stretch of work. Where several were merged, it is longer than its work.
typedef struct {
    uint64_t start, end, work;
    uint64_t cause_time; // the chain before it ended then,
    uint32_t cause;      // on this worker
    uint32_t place;
} Span;

typedef struct {
    uint32_t worker;
    uint64_t clock, gpu_time; // the chain that ends here, and the kernels' part of it
    uint64_t work;
    bool is_working;  // the last span goes on
    CountStamp cause; // of the next span
    uint64_t grain;   // spans that start closer than this are merged
    Votes of_worker, of_span;
    uint32_t span_count;
    Span spans[SPANS_MAX];
} Log;

CountStamp log_now(const Log *log);
// `place` is 0 if it is not known.
void log_work(Log *log, uint64_t work, uint32_t place);
void log_kernel(Log *log, uint64_t chain, uint32_t place);
// Ends the span. The next starts at `cause`, if that is later.
void log_resume(Log *log, CountStamp cause);
// The last span that starts before `time`, or NULL.
const Span *log_span_before(const Log *log, uint64_t time);

#endif
