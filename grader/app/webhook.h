// A git host's word that somebody has pushed. It only makes the server look at a repository of the
// roster now: no date and no address is taken from it.
#ifndef APP_WEBHOOK_H
#define APP_WEBHOOK_H

#include "app/site.h"

#define WEBHOOK_PATH "/api/v1/pushes"

typedef struct {
    const char *student; // NULL for the whole course's
    const char *url, *secret;
} Webhook;

typedef VEC(Webhook) Webhooks;

typedef struct {
    Strings students; // with none and without `all`, the course's own
    bool all;
    bool renews; // every secret so far stops working
} WebhookOptions;

bool app_webhooks(Webhooks *out, Caller *caller, const WebhookOptions *options, Error *error);

// For checking a request. It is NULL while staff have not asked for one. `student` may be NULL.
bool site_webhook_secret(const char **out, Visit *visit, const char *student, Error *error);
// The HMAC-SHA256 of the text, in hexadecimal digits.
const char *webhook_sign(Arena *arena, const char *secret, Bytes text);
// For a request that passed. `urls` are spellings of one repository. If `student` is not NULL, it
// must be theirs. Too many in a minute are ERROR_BUSY.
bool site_note_push(bool *is_known, Visit *visit, const char *student, const Strings *urls,
                    Error *error);

#endif
