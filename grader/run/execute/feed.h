// Hands a running program its standard input one line at a time, and times each answer by the
// grader's own clock. Private to this folder.
#ifndef EXECUTE_FEED_H
#define EXECUTE_FEED_H

#include "execute/run.h"
#include "sandbox/sandbox.h"

typedef struct {
    const char *done;          // the pattern of the line that ends an answer
    const char *folder, *pipe; // the pipe stands in for the input file; NULL if nothing is fed
    int fd;
    Buf input;
    size_t released, written; // bytes of the input
    Buf output;               // rank 0's, as it was first seen
    size_t searched, output_limit;
    int batches, answered;
    double released_at, looked_at;
    // The slowest batch after the first took between these times, for we only look now and then.
    int slowest;
    double at_least, at_most;
} Feed;

// Does nothing for an order without `batch_done`; then neither do the others.
bool feed_open(Feed *feed, const RunOrder *order, Arena *arena, Error *error);
// Reads what has been printed, and releases the next line once the last one is answered.
void feed_attend(Feed *feed, Sandbox *sandbox);
// Adds "batches" to the facts of a run that has been observed.
void feed_record(Evidence *out, Feed *feed, Sandbox *sandbox, Arena *arena);
void feed_dispose(Feed *feed);

#endif
