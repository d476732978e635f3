// What people sign in with. Only a token's hash is stored.
#ifndef STORE_TOKENS_H
#define STORE_TOKENS_H

#include "model/person.h"
#include "store/store.h"

typedef enum {
    TOKEN_FOR_LINK,    // is traded once for a session
    TOKEN_FOR_SESSION, // a browser's cookie
    TOKEN_FOR_API,
} TokenUse;

bool tokens_make(const char **out, Arena *arena, Store *store, TokenUse use, const Person *person,
                 int64_t expires, Error *error);
// AS_NOBODY if it is unknown, has expired or was revoked, or if its student is in no class.
bool tokens_find(Person *out, Arena *arena, Store *store, TokenUse use, const char *token,
                 Error *error);
bool tokens_end(Store *store, const char *token, Error *error);
// All of a student's, or all of a member of staff's, whatever their role.
bool tokens_revoke(int64_t *count, Store *store, const Person *person, Error *error);

#endif
