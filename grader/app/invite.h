// Gives people their way into the server, and takes it away.
#ifndef APP_INVITE_H
#define APP_INVITE_H

#include "app/caller.h"
#include "base/error.h"

typedef struct {
    Strings students;
    bool all;
    const char *roster;       // or NULL; it is remembered
    const char *staff, *role; // both NULL for students
} InviteOptions;

typedef struct {
    const char *id, *link, *token;
} Invitation;

typedef VEC(Invitation) Invitations;

// Earlier links and tokens stay valid.
bool app_invite(Invitations *out, Caller *caller, const InviteOptions *options, Error *error);
// Ends all their links, sessions and tokens.
bool app_revoke(int64_t *count, Caller *caller, const InviteOptions *options, Error *error);

#endif
