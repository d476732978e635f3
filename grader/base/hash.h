// SHA-256, which names snapshots, builds and runs by their content.
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include "base/error.h"
#include "base/vec.h"

#include <nettle/sha2.h>
#include <stdint.h>

typedef struct {
    char hex[2 * SHA256_DIGEST_SIZE + 1];
} Digest;

typedef struct {
    struct sha256_ctx state;
} Hasher;

Hasher hasher_start(void);
// A piece of one stream of bytes.
void hasher_add_raw(Hasher *hasher, Bytes bytes);
// These add one field each, with its length, so that "ab","c" and "a","bc" differ.
void hasher_add(Hasher *hasher, Bytes bytes);
void hasher_add_text(Hasher *hasher, const char *text_or_null);
void hasher_add_number(Hasher *hasher, int64_t number);
void hasher_add_strings(Hasher *hasher, const Strings *list);
Digest hasher_finish(Hasher *hasher);

Digest digest_of(Bytes bytes);
bool digest_of_file(Digest *out, const char *path, Error *error);
// False unless `hex` is 64 lower-case hexadecimal digits.
bool digest_parse(Digest *out, const char *hex);
bool digest_equal(const Digest *left, const Digest *right);

#endif
