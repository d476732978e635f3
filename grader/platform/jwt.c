#include "platform/jwt.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/random.h"
#include "base/units.h"
#include "platform/call.h"

#include <cjose/cjose.h>
#include <glib.h>
#include <string.h>

enum { KEY_BITS = 2048, LIFETIME = 300 };

static void key_dispose(cjose_jwk_t **key) {
    if (*key)
        cjose_jwk_release(*key);
}

static void signed_dispose(cjose_jws_t **token) {
    cjose_jws_release(*token);
}

const char *base64url(Arena *arena, Bytes bytes) {
    g_autofree char *text = g_base64_encode((const guchar *)bytes.data, bytes.size);
    g_strdelimit(g_strdelimit(text, "+", '-'), "/", '_');
    return arena_copy(arena, text, strcspn(text, "="));
}

// With a shared-key algorithm, anyone who knows the published key could sign.
static bool has_signed(const json_t *published, cjose_jws_t *token) {
    cjose_header_t *header = cjose_jws_get_protected(token);
    const char *id = cjose_header_get(header, "kid", NULL), *use = json_get_text(published, "use");
    const char *algorithm = cjose_header_get(header, "alg", NULL);
    if (!algorithm || !g_regex_match_simple("^[RPE]S(256|384|512)$", algorithm, 0, 0) ||
        !string_equal(json_get_text(published, "kty"), algorithm[0] == 'E' ? "EC" : "RSA") ||
        (id && !string_equal(id, json_get_text(published, "kid"))) ||
        (use && !string_equal(use, "sig")))
        return false;
    SCOPED(key_dispose) cjose_jwk_t *key = cjose_jwk_import_json((cjose_header_t *)published, NULL);
    return key && cjose_jws_verify(token, key, NULL);
}

const json_t *jwt_verified_claims(Arena *arena, const char *text, const json_t *key_set) {
    if (!g_regex_match_simple("^[\\w-]+\\.[\\w-]+\\.[\\w-]+$", text, G_REGEX_RAW, 0))
        return NULL;
    SCOPED(signed_dispose) cjose_jws_t *token = cjose_jws_import(text, strlen(text), NULL);
    const json_t *keys = json_object_get(key_set, "keys");
    uint8_t *claims;
    size_t size;
    for (size_t i = 0; token && i < json_array_size(keys); i++)
        if (has_signed(json_array_get(keys, i), token) &&
            cjose_jws_get_plaintext(token, &claims, &size, NULL))
            return json_kept(arena, json_loadb((char *)claims, size, JSON_REJECT_DUPLICATES, NULL));
    return NULL;
}

bool jwt_make_key(const char *path, Error *error) {
    Digest id;
    if (fs_exists(path))
        return true;
    if (!random_digest(&id, error))
        return false;
    SCOPED(key_dispose) cjose_jwk_t *key = cjose_jwk_create_RSA_random(KEY_BITS, NULL, 0, NULL);
    SCOPED(string_dispose)
    char *text = key && cjose_jwk_set_kid(key, id.hex, strlen(id.hex), NULL)
                     ? cjose_jwk_to_json(key, true, NULL)
                     : NULL;
    return text ? fs_write(path, bytes_of(text), 0600, error) : fail(error, "cannot make a key");
}

static bool read_key(cjose_jwk_t **out, const char *path, Error *error) {
    SCOPED(buf_dispose) Buf text = {0};
    *out = fs_read(&text, path, 64 * KIB, error)
               ? cjose_jwk_import(buf_text(&text), text.size, NULL)
               : NULL;
    return *out ||
           fail(error, "%s cannot be read, or is damaged; remove it, and restart `serve`", path);
}

bool jwt_public_keys(const json_t **out, Arena *arena, const char *key_path, Error *error) {
    SCOPED(key_dispose) cjose_jwk_t *key = NULL;
    if (!read_key(&key, key_path, error))
        return false;
    SCOPED(string_dispose) char *text = cjose_jwk_to_json(key, false, NULL);
    json_t *published = json_loads(text, 0, NULL);
    json_put_text(published, "alg", "RS256");
    json_put_text(published, "use", "sig");
    *out = json_kept(arena, json_pack("{s[o]}", "keys", published));
    return true;
}

bool jwt_sign(const char **out, Arena *arena, const char *key_path, json_t *claims, Error *error) {
    SCOPED(key_dispose) cjose_jwk_t *key = NULL;
    SCOPED(buf_dispose) Buf text = {0};
    Digest once;
    json_kept(arena, claims);
    if (!read_key(&key, key_path, error) || !random_digest(&once, error))
        return false;
    json_put_integer(claims, "iat", clock_unix_time());
    json_put_integer(claims, "exp", clock_unix_time() + LIFETIME);
    json_put_text(claims, "jti", once.hex);
    json_put_text(claims, "nonce", once.hex);
    json_write(&text, claims, JSON_COMPACT);
    SCOPED(json_dispose)
    json_t *header =
        json_pack("{ssssss?}", "alg", "RS256", "typ", "JWT", "kid", cjose_jwk_get_kid(key, NULL));
    SCOPED(signed_dispose)
    cjose_jws_t *token = cjose_jws_sign(key, header, (uint8_t *)text.data, text.size, NULL);
    if (!token || !cjose_jws_export(token, out, NULL))
        return fail(error, "cannot sign with %s", key_path);
    *out = arena_strdup(arena, *out);
    return true;
}
