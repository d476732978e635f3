// One request to a provider or a platform, whose answer is JSON.
#ifndef PLATFORM_CALL_H
#define PLATFORM_CALL_H

#include "base/error.h"
#include "base/json.h"

#define FORM_TYPE "application/x-www-form-urlencoded"

typedef struct {
    const char *url;
    const char *authorization; // the header's value, or NULL
    const char *accept;        // NULL for plain JSON
    const char *type, *body;   // NULL for a GET
} OutboundCall;

typedef struct {
    const json_t *json; // NULL if the body is none
    long status;        // 0 if no whole reply came
    long retry_after;   // in seconds; 0 if it does not say
    const char *next;   // the URL of the next page, or NULL
} CallReply;

// Any status but 2xx is an error, which quotes no secret. It follows no redirect, and calls only
// what url_safe_origin accepts.
bool call_out(CallReply *out, Arena *arena, const OutboundCall *call, Error *error);

// The arena takes the value over. It may be NULL.
json_t *json_kept(Arena *arena, json_t *value);

#endif
