// A git repository on a host: first its list of branches, then one of them.
#ifndef SOURCE_REMOTE_H
#define SOURCE_REMOTE_H

#include "source/credentials.h"
#include "source/repository.h"

// Starts with only `has_authorities` set, and must not move once it is connected.
typedef struct {
    Arena arena;
    const SourceLimits *limits;
    Credentials credentials;
    const char *clone_path; // may be set beforehand, to go on with a clone from an earlier fetch
    git_repository *clone;
    git_remote *connection;
    bool may_leave_host; // by a redirect
    bool pushing;
    bool was_asked_who; // the host wanted a credential
    Error stop;         // why a callback ended the conversation
    HostTrouble trouble;
    bool may_pass;         // the failure is worth another try
    bool *has_authorities; // set once they are loaded, which holds for the whole process
} Remote;

// Starts libgit2. `folder` takes the clone, or has an empty one from an earlier call.
bool remote_connect(Remote *remote, const Location *location, const FetchRequest *request,
                    const char *folder, Error *error);
bool remote_list_heads(Heads *out, Arena *arena, Remote *remote, Error *error);
// Brings one head into `remote->clone`. Beyond the limits it is an input error.
bool remote_download(Remote *remote, const Head *head, const SourceLimits *limits, Error *error);
// Moves the host's reference `name` to that of `remote->clone`, and never by force.
bool remote_push(Remote *remote, const char *name, Error *error);
void remote_dispose(Remote *remote);

#endif
