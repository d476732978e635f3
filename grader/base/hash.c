#include "base/hash.h"

#include "base/fs.h"

#include <fcntl.h>
#include <nettle/base16.h>
#include <string.h>

Hasher hasher_start(void) {
    Hasher hasher;
    sha256_init(&hasher.state);
    return hasher;
}

void hasher_add_raw(Hasher *hasher, Bytes bytes) {
    if (bytes.size)
        sha256_update(&hasher->state, bytes.size, (const uint8_t *)bytes.data);
}

void hasher_add_number(Hasher *hasher, int64_t number) {
    uint8_t bytes[sizeof number];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)((uint64_t)number >> (8 * i));
    sha256_update(&hasher->state, sizeof bytes, bytes);
}

void hasher_add(Hasher *hasher, Bytes bytes) {
    hasher_add_number(hasher, (int64_t)bytes.size);
    hasher_add_raw(hasher, bytes);
}

void hasher_add_text(Hasher *hasher, const char *text_or_null) {
    if (text_or_null)
        hasher_add(hasher, bytes_of(text_or_null));
    else
        hasher_add_number(hasher, -1);
}

void hasher_add_strings(Hasher *hasher, const Strings *list) {
    hasher_add_number(hasher, (int64_t)list->count);
    VEC_EACH (text, list)
        hasher_add_text(hasher, *text);
}

Digest hasher_finish(Hasher *hasher) {
    uint8_t raw[SHA256_DIGEST_SIZE];
    Digest digest = {{0}};
    sha256_digest(&hasher->state, sizeof raw, raw);
    base16_encode_update(digest.hex, sizeof raw, raw);
    return digest;
}

Digest digest_of(Bytes bytes) {
    Hasher hasher = hasher_start();
    hasher_add_raw(&hasher, bytes);
    return hasher_finish(&hasher);
}

bool digest_of_file(Digest *out, const char *path, Error *error) {
    SCOPED(fd_dispose) int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    SCOPED(buf_dispose) Buf chunk = {0};
    Hasher hasher = hasher_start();
    do {
        buf_resize(&chunk, 0);
        if (fd < 0 || !fd_read_up_to(&chunk, fd, 1 << 16))
            return fail_errno(error, "cannot read %s", path);
        hasher_add_raw(&hasher, buf_bytes(&chunk));
    } while (chunk.size);
    *out = hasher_finish(&hasher);
    return true;
}

bool digest_parse(Digest *out, const char *hex) {
    size_t length = sizeof out->hex - 1;
    if (!hex || strspn(hex, "0123456789abcdef") != length || hex[length])
        return false;
    memcpy(out->hex, hex, length + 1);
    return true;
}

bool digest_equal(const Digest *left, const Digest *right) {
    return strcmp(left->hex, right->hex) == 0;
}
