// What the last rank to end makes of the board.
#ifndef INSIDE_COUNT_REPORT_H
#define INSIDE_COUNT_REPORT_H

#include "count/board.h"

typedef struct {
    const Seat *seat;
    const Log *log;
    bool on_chain[SPANS_MAX];
    uint64_t chain; // its part of the longest one
} Row;

// The place that adds most to the longest chain.
typedef struct {
    uint32_t place;
    uint64_t work;
    const Seat *seat;
} Serial;

typedef struct {
    // The ranks' first threads, and the others that worked, by rank and thread.
    Row *rows;
    uint32_t row_count;
    uint64_t cpu_work;
    CountStamp end;
    Serial serial;
} Summary;

Summary summary_of_board(void);
// Adds advice on how the work is spread over the workers.
void summary_advise(const Summary *summary);

// Writes count.json in the probe's folder. grader/run/execute/observe_count.c reads it.
void report_write(void);

#endif
