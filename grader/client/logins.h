// The tokens that `login` has saved, each under its site's address, in a file for the user alone.
#ifndef CLIENT_LOGINS_H
#define CLIENT_LOGINS_H

#include "base/error.h"
#include "base/json.h"

const char *logins_path(Arena *arena);
// An object of tokens by address; it is empty if there is no file.
bool logins_read(json_t **out, Error *error);
// A NULL `token` removes it.
bool logins_set(const char *address, const char *token, Error *error);

#endif
