// An API token ends in a mark of its site's address, so that a client can tell where it belongs.
#ifndef MODEL_TOKEN_H
#define MODEL_TOKEN_H

#include "base/hash.h"

enum { TOKEN_MARK_SIZE = 12 };

static inline const char *token_mark(Arena *arena, const char *url) {
    Digest digest = digest_of(bytes_of(url));
    return arena_copy(arena, digest.hex, TOKEN_MARK_SIZE);
}

#endif
