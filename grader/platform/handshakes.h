// Sign-ins that go out to another site and come back with an ID token. Nothing is kept for one
// until it succeeds: its state is signed with a secret of this process, and its nonce and PKCE
// verifier are made from the state. So a restart ends those under way, and no token works twice.
// All of it may be called by several threads.
#ifndef PLATFORM_HANDSHAKES_H
#define PLATFORM_HANDSHAKES_H

#include "base/error.h"
#include "base/json.h"

typedef struct Handshakes Handshakes;

bool handshakes_make(Handshakes **out, Arena *arena, Error *error);

typedef struct {
    const char *state, *nonce, *verifier;
} Handshake;

// `purpose` keeps one kind's state from being taken for another's.
bool handshake_begin(Handshake *out, Arena *arena, const Handshakes *all, const char *purpose,
                     Error *error);
bool handshake_resume(Handshake *out, Arena *arena, const Handshakes *all, const char *purpose,
                      const char *state_or_null, Error *error);

typedef struct {
    const char *issuer, *client_id, *keys_url;
} TokenSource;

// Checks the ID token, and uses the handshake up.
bool handshake_finish(const json_t **claims, Arena *arena, Handshakes *all,
                      const Handshake *handshake, const TokenSource *source, const char *token,
                      Error *error);

// A public document, which is fetched unless a copy is younger than `oldest` seconds.
bool handshakes_document(const json_t **out, Arena *arena, Handshakes *all, const char *url,
                         double oldest, Error *error);
enum { DOCUMENT_SECONDS = 600 };

#endif
