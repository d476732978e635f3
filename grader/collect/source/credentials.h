// The tokens and keys that one host may be offered, each once.
#ifndef SOURCE_CREDENTIALS_H
#define SOURCE_CREDENTIALS_H

#include "source/fetch.h"
#include "source/location.h"

#include <git2.h>

typedef struct {
    enum { BY_PASSWORD, BY_AGENT, BY_KEY_FILE } way;
    const char *user;
    const char *secret; // the password, or the key's path
} Credential;

typedef struct {
    const Location *location;
    VEC(Credential) list;
    size_t offered;
    const char *withheld; // why there is a token but none in the list
    Strings secrets;
} Credentials;

bool credentials_init(Credentials *out, Arena *arena, const Location *location,
                      const FetchRequest *request, Error *error);
// False when none is left of the `types` that the host takes.
bool credentials_next(git_credential **out, Credentials *credentials, unsigned types);
// Says that the host let nobody in, with the way out.
void credentials_explain(Error *error, const Credentials *credentials);
// A host's own words can repeat what it was sent.
const char *credentials_hide(Arena *arena, const Credentials *credentials, const char *text);

#endif
