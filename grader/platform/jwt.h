// Signed tokens and their keys, by cjose. What comes back lives in the arena.
#ifndef PLATFORM_JWT_H
#define PLATFORM_JWT_H

#include "base/error.h"
#include "base/json.h"

// NULL unless one of the keys in the JWK set has signed it, by a public-key algorithm.
const json_t *jwt_verified_claims(Arena *arena, const char *text, const json_t *key_set);

// Our own key is a private file. One that is there stays.
bool jwt_make_key(const char *path, Error *error);
bool jwt_public_keys(const json_t **out, Arena *arena, const char *key_path, Error *error);
// Adds `iat` and `exp`, five minutes apart, and a random `jti` and `nonce`. It takes `claims` over.
bool jwt_sign(const char **out, Arena *arena, const char *key_path, json_t *claims, Error *error);

// Without padding.
const char *base64url(Arena *arena, Bytes bytes);

#endif
