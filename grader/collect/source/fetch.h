// Turns a git repository, a folder, an archive or a single file into a snapshot.
#ifndef SOURCE_FETCH_H
#define SOURCE_FETCH_H

#include "model/fetch.h"
#include "snapshot/limits.h"
#include "snapshot/snapshot.h"

enum { BRANCHES_SIZE = 1024 }; // `branches` is shorter

typedef struct {
    const char *location; // a path or a git URL
    const char *objects;  // where snapshots are stored; several processes may write at once
    const char *scratch;  // a folder for clones in progress, which are removed afterwards
    const char *clones;   // where those of large repositories are kept for the next fetch; or NULL
    // A folder that is a git work tree is read as it is on disk, not as it was committed.
    bool prefer_work_tree;
    const char *branch; // or tag; NULL for the default branch
    // What the last fetch saw. If the branch is still at this commit, it is not read again.
    const char *known_commit;
    const Digest *known_snapshot;
    int64_t known_commit_time; // given back as commit_time then, as the commit is not read
    bool known_is_sound;       // the known snapshot need not be checked for damage
    // Without these, the history is transferred again if another branch is at another commit.
    const Digest *known_heads;
    const char *known_branches;
    bool retries;               // after HTTP 429 or 5xx, as far as the timeout allows
    double timeout;             // in seconds; 0 for five minutes
    const char *token;          // or NULL
    const Strings *token_hosts; // the hosts that may be sent it; NULL or empty for any
    bool on_stray_host;         // not the class's: it gets `token` only if `token_hosts` lists it
    const char *ssh_key;        // NULL for the agent, then the usual files in ~/.ssh
    const SourceLimits *limits; // NULL for SOURCE_LIMITS
    // For source_fetch alone: if set, this is read, and the location only names it in messages.
    const struct Upload *upload;
} FetchRequest;

// What a failure says about the other repositories of the same host.
typedef enum {
    TROUBLE_NONE,       // nothing
    TROUBLE_HOST,       // it may be down: no connection, no answer in time, HTTP 403 or 5xx
    TROUBLE_RATE_LIMIT, // it asks for fewer requests
} HostTrouble;

typedef struct {
    FetchOutcome outcome;
    const char *message; // unless it is OK: safe to show, and without any secret
    Digest snapshot;
    const char *commit;  // NULL unless it is git
    int64_t commit_time; // what the commit claims
    int64_t read_at;     // when the branch was read, which is before any download; 0 if it was not
    HostTrouble trouble;
    const char *branches, *edits; // as in a FetchRecord
    Digest heads;                 // of the branches that `branches` was found from
} Fetch;

// Returns within the timeout, and never prompts.
Fetch source_fetch(Arena *arena, const FetchRequest *request);
// The location without a password or token that it may hold.
const char *source_location_shown(Arena *arena, const char *location);
// "HOST" or "HOST:PORT"; "" for what is on this machine.
const char *source_location_host(Arena *arena, const char *text);

#endif
