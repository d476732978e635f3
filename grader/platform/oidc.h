// OpenID Connect: discovery, and the code flow with PKCE.
#ifndef PLATFORM_OIDC_H
#define PLATFORM_OIDC_H

#include "course/platforms.h"
#include "platform/handshakes.h"

typedef struct {
    Arena *arena;
    Handshakes *handshakes;
    const OidcSettings *settings;
    const char *return_url;
} OidcClient;

// Where the browser goes, and the state that it must bring back.
bool oidc_begin(const char **url, const char **state, const OidcClient *client, Error *error);
// The value of the claim that the course names. An e-mail address must be verified.
bool oidc_finish(const char **value, const OidcClient *client, const char *state, const char *code,
                 Error *error);
bool oidc_read_secret(const char **out, Arena *arena, const OidcSettings *settings, Error *error);

#endif
