// What a roster's `repo` cell names, and who may be sent a secret.
#ifndef SOURCE_LOCATION_H
#define SOURCE_LOCATION_H

#include "base/error.h"
#include "base/vec.h"

typedef enum {
    LOCATION_PATH,
    LOCATION_FILE_URL,
    LOCATION_HTTP,
    LOCATION_HTTPS,
    LOCATION_SSH,
    LOCATION_GIT,
    LOCATION_UNKNOWN, // some other scheme
} LocationKind;

typedef struct {
    LocationKind kind;
    const char *shown;           // without secrets; of a remote, also the URL to connect to
    const char *path;            // of what is on this machine
    const char *host, *port;     // of a remote; the port may be NULL
    const char *user, *password; // decoded; either may be NULL
} Location;

Location location_parse(Arena *arena, const char *text);
bool location_is_remote(const Location *location);
// What the https and the ssh spelling of a repository share: its path in lower case, without
// ".git". Hosts and ports differ between them. NULL for what is on this machine.
const char *location_repository_name(Arena *arena, const char *text);
// Fails if it cannot name a hand-in.
bool location_check(const Location *location, Error *error);
// Why no token may go there, as the end of a sentence; NULL if one may.
const char *location_token_objection(const Location *location, const Strings *token_hosts);

#endif
