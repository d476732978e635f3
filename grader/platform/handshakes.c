#include "platform/handshakes.h"

#include "base/clock.h"
#include "base/random.h"
#include "base/text.h"
#include "platform/call.h"
#include "platform/jwt.h"

#include <glib.h>
#include <nettle/memops.h>
#include <string.h>

// In seconds.
enum { LIFETIME = 900, CLOCK_SLACK = 60, BETWEEN_LOOKS_FOR_A_KEY = 2 };

typedef struct {
    double time;
    char text[];
} Kept;

struct Handshakes {
    Digest secret;
    GMutex mutex;
    GHashTable *documents, *spent; // of Kept, by URL and by nonce
};

static void release(void *object) {
    Handshakes *all = object;
    g_hash_table_unref(all->documents);
    g_hash_table_unref(all->spent);
    free(all);
}

bool handshakes_make(Handshakes **out, Arena *arena, Error *error) {
    Handshakes *all = *out = xalloc(sizeof *all);
    g_mutex_init(&all->mutex);
    all->documents = g_hash_table_new_full(g_str_hash, g_str_equal, free, free);
    all->spent = g_hash_table_new_full(g_str_hash, g_str_equal, free, free);
    arena_adopt(arena, all, release);
    return random_digest(&all->secret, error);
}

static const char *derive(Arena *arena, const Handshakes *all, const char *use, const char *from) {
    g_autofree char *digits = g_compute_hmac_for_string(
        G_CHECKSUM_SHA256, (const guchar *)all->secret.hex, strlen(all->secret.hex),
        arena_format(arena, "%s %s", use, from), -1);
    return arena_strdup(arena, digits);
}

// The stem is "TIME.RANDOM".
static Handshake handshake_of(Arena *arena, const Handshakes *all, const char *purpose,
                              const char *stem) {
    const char *state = arena_format(arena, "%s.%s", stem, derive(arena, all, purpose, stem));
    return (Handshake){state, derive(arena, all, "nonce", state),
                       derive(arena, all, "verifier", state)};
}

bool handshake_begin(Handshake *out, Arena *arena, const Handshakes *all, const char *purpose,
                     Error *error) {
    Digest random;
    if (!random_digest(&random, error))
        return false;
    *out =
        handshake_of(arena, all, purpose,
                     arena_format(arena, "%lld.%.32s", (long long)clock_unix_time(), random.hex));
    return true;
}

bool handshake_resume(Handshake *out, Arena *arena, const Handshakes *all, const char *purpose,
                      const char *state, Error *error) {
    const char *end = state ? strrchr(state, '.') : NULL;
    if (end)
        *out = handshake_of(arena, all, purpose, arena_copy(arena, state, (size_t)(end - state)));
    return (end && strlen(state) == strlen(out->state) &&
            memeql_sec(state, out->state, strlen(state)) &&
            g_ascii_strtoll(state, NULL, 10) + LIFETIME > clock_unix_time()) ||
           fail_forbidden(error, "this sign-in took too long, or did not begin here; start again");
}

// The mutex is held. False if the key was there.
static bool keep(GHashTable *table, const char *key, const char *text) {
    Kept *kept = xalloc(sizeof *kept + strlen(text) + 1);
    kept->time = (double)clock_unix_time();
    memcpy(kept->text, text, strlen(text) + 1);
    return g_hash_table_replace(table, xstrdup(key), kept);
}

static const json_t *recall(Arena *arena, Handshakes *all, const char *url, double oldest) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&all->mutex);
    const Kept *kept = g_hash_table_lookup(all->documents, url);
    return kept && kept->time + oldest > (double)clock_unix_time()
               ? json_kept(arena, json_loads(kept->text, 0, NULL))
               : NULL;
}

bool handshakes_document(const json_t **out, Arena *arena, Handshakes *all, const char *url,
                         double oldest, Error *error) {
    SCOPED(buf_dispose) Buf text = {0};
    CallReply reply;
    if (url && (*out = recall(arena, all, url, oldest)))
        return true;
    if (!call_out(&reply, arena, &(OutboundCall){.url = url}, error))
        return false;
    if (!json_is_object(reply.json))
        return fail(error, "%s gives no JSON; check the address in course.yaml", url);
    *out = reply.json;
    json_write(&text, reply.json, JSON_COMPACT);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&all->mutex);
    keep(all->documents, url, buf_text(&text));
    return true;
}

// A signature that no known key has made may be that of a new one.
static bool verify(const json_t **claims, Arena *arena, Handshakes *all, const char *keys_url,
                   const char *token, Error *error) {
    static const double ages[] = {DOCUMENT_SECONDS, BETWEEN_LOOKS_FOR_A_KEY};
    for (size_t i = 0; i < COUNT_OF(ages); i++) {
        const json_t *keys;
        if (!handshakes_document(&keys, arena, all, keys_url, ages[i], error))
            return false;
        if ((*claims = jwt_verified_claims(arena, token, keys)))
            return true;
    }
    return fail_forbidden(error, "the token is not signed with a key that its issuer publishes");
}

static bool is_meant_for(const json_t *claims, const char *client) {
    const json_t *audience = json_object_get(claims, "aud");
    const char *party = json_get_text(claims, "azp");
    bool is_named = string_equal(json_string_value(audience), client);
    for (size_t i = 0; i < json_array_size(audience); i++)
        is_named = is_named || string_equal(json_string_value(json_array_get(audience, i)), client);
    return is_named && (party ? string_equal(party, client) : json_array_size(audience) <= 1);
}

static const char *flaw_of(const json_t *claims, const TokenSource *source, const char *nonce) {
    double now = (double)clock_unix_time();
    const char *subject = json_get_text(claims, "sub");
    if (!string_equal(json_get_text(claims, "iss"), source->issuer))
        return "is from another issuer than course.yaml names";
    if (!is_meant_for(claims, source->client_id))
        return "is for another client than course.yaml names";
    if (json_get_number(claims, "exp") + CLOCK_SLACK < now)
        return "has expired; start again";
    if (json_get_number(claims, "iat") > now + CLOCK_SLACK ||
        json_get_number(claims, "nbf") > now + CLOCK_SLACK)
        return "is not valid yet; ask the staff to check the server's clock";
    if (!string_equal(json_get_text(claims, "nonce"), nonce))
        return "belongs to another sign-in; start again";
    return subject && subject[0] ? NULL : "names nobody; sign in to the platform first";
}

static gboolean is_too_old_to_return(void *nonce, void *kept, void *unused) {
    (void)nonce, (void)unused;
    return ((const Kept *)kept)->time + 2 * LIFETIME < (double)clock_unix_time();
}

bool handshake_finish(const json_t **claims, Arena *arena, Handshakes *all,
                      const Handshake *handshake, const TokenSource *source, const char *token,
                      Error *error) {
    if (!verify(claims, arena, all, source->keys_url, token ? token : "", error))
        return false;
    const char *flaw = flaw_of(*claims, source, handshake->nonce);
    if (flaw)
        return fail_forbidden(error, "the token %s", flaw);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&all->mutex);
    g_hash_table_foreach_remove(all->spent, is_too_old_to_return, NULL);
    return keep(all->spent, handshake->nonce, "") ||
           fail_forbidden(error, "the token has been used already; start again");
}
