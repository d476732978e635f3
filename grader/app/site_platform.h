// Signing in through a provider of OpenID Connect, or by a launch from the learning platform.
// app_begin_oidc, app_finish_oidc and app_launch may wait for that other site.
#ifndef APP_SITE_PLATFORM_H
#define APP_SITE_PLATFORM_H

#include "app/lti.h"
#include "app/site.h"

#define OIDC_START_PATH "/oidc/start"
#define OIDC_RETURN_PATH "/oidc/return"

// What the course calls an account at its provider; NULL if it has none.
const char *visit_provider_name(const Visit *visit);
// `site_url` is the server's. The browser goes to `url`, and must come back with `state`.
bool app_begin_oidc(const char **url, const char **state, Visit *visit, const char *site_url,
                    Error *error);
// Sets the visit's person.
bool app_finish_oidc(const char **session, Visit *visit, const char *site_url, const char *state,
                     const char *code, Error *error);

// Both are NULL if the course has no platform. Spaces part the origins.
const char *visit_platform_name(const Visit *visit);
const char *visit_platform_origins(const Visit *visit);

typedef struct {
    const char *issuer, *client_id, *login_hint, *message_hint; // each may be NULL
} LaunchRequest;

bool app_begin_launch(const char **url, Visit *visit, const char *site_url,
                      const LaunchRequest *request, Error *error);

typedef struct {
    const char *task, *title;
    double max_score;
    const char *answer; // the token that chooses it
} TaskOffer;

typedef struct {
    Person person;
    const char *link;         // the secret of a link that signs them in
    const char *task, *title; // NULL for the site as a whole
    // In place of those three, if the platform asks staff to choose a task.
    const char *return_url;
    VEC(TaskOffer) offers;
} Launched;

bool app_launch(Launched *out, Visit *visit, const char *site_url, const char *state,
                const char *token, Error *error);
// The JWK set.
bool app_tool_keys(const json_t **out, Visit *visit, Error *error);

bool site_platform_status(PlatformStatus *out, Visit *visit, Error *error);
bool site_platform_retry(Visit *visit, Error *error);

#endif
