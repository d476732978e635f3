// A process that makes one fetch after another. Starting libgit2, which reads all certificates,
// costs far more than asking a host for a branch, and a fetcher does it once. It is not done in
// the parent, as every copy would then have the same state in its TLS random generator.
#ifndef SOURCE_FETCHER_H
#define SOURCE_FETCHER_H

#include "source/fetch.h"

#include <sys/types.h>

// Starts as {0}. Its process starts when it is first needed, and again after it was lost.
typedef struct {
    pid_t pid;
    int socket;     // readable when the answer is there
    char *location; // that it is busy with; NULL while it is idle
    double timeout, deadline;
    unsigned served;
} Fetcher;

// For an idle fetcher. `limits` and `prefer_work_tree` are left at their defaults, and `objects`
// and `scratch` must be the same every time.
bool fetcher_ask(Fetcher *fetcher, const FetchRequest *request, Error *error);
// For a busy one. False, at once, if there is no answer yet and the time limit has not passed.
bool fetcher_answer(Fetch *out, Arena *arena, Fetcher *fetcher);
// Gives up a fetch in progress. The fetcher can be asked again.
void fetcher_dispose(Fetcher *fetcher);

#endif
