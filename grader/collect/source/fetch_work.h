// The work of one fetch, without its deadline. It starts libgit2, so it runs in a child.
#ifndef SOURCE_FETCH_WORK_H
#define SOURCE_FETCH_WORK_H

#include "source/edits.h"
#include "source/fetch.h"
#include "source/location.h"

typedef struct {
    const FetchRequest *request;
    Location location;
    const char *staging;   // for new objects
    const char *clone;     // for a remote repository
    bool *has_authorities; // this process has loaded the certificates that the environment names
} Collection;

// Holds no pointers, so that it can pass between processes.
typedef struct {
    char lack[BRANCHES_SIZE]; // why a repository has no commit to take; "" if it has
    Digest snapshot;
    char commit[sizeof(Digest)]; // "" unless it is git
    int64_t commit_time, read_at;
    bool downloaded; // the clone is no longer empty
    HostTrouble trouble;
    Digest heads;
    char branches[BRANCHES_SIZE];
    char edits[EDITS_SIZE];
} Collected;

// An input error is the hand-in's own fault.
bool collect(Collected *out, const Collection *collection, Error *error);

#endif
