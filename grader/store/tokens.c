#include "store/tokens.h"

#include "base/clock.h"
#include "base/random.h"
#include "model/token.h"
#include "store/query.h"
#include "store/serving.h"

#include <string.h>

enum { MOST_OF_A_USE = 100 };

static const char *const use_names[] = {"link", "session", "api"};

static bool end_oldest(Store *store, TokenUse use, const Person *person, Error *error) {
    Query query =
        query_start(store, "DELETE FROM tokens WHERE hash IN (SELECT hash FROM tokens WHERE use = "
                           "? AND role = ? AND person = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)");
    query_text(&query, use_names[use]);
    query_text(&query, person_role_name(person->role));
    query_text(&query, person->id);
    query_integer(&query, MOST_OF_A_USE);
    return query_finish(&query, error);
}

bool tokens_make(const char **out, Arena *arena, Store *store, TokenUse use, const Person *person,
                 int64_t expires, Error *error) {
    Digest token;
    const char *url = NULL;
    if (!random_digest(&token, error) ||
        (use == TOKEN_FOR_API && !serving_get(&url, arena, store, SERVING_URL, error)))
        return false;
    if (url)
        memcpy(token.hex + strlen(token.hex) - TOKEN_MARK_SIZE, token_mark(arena, url),
               TOKEN_MARK_SIZE);
    *out = arena_strdup(arena, token.hex);
    Digest hash = digest_of(bytes_of(*out));
    Query query = query_start(store, "INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?)");
    query_text(&query, hash.hex);
    query_text(&query, use_names[use]);
    query_text(&query, person_role_name(person->role));
    query_text(&query, person->id);
    query_integer(&query, clock_unix_time());
    query_integer(&query, expires);
    return query_finish(&query, error) && end_oldest(store, use, person, error);
}

bool tokens_find(Person *out, Arena *arena, Store *store, TokenUse use, const char *token,
                 Error *error) {
    Digest hash = digest_of(bytes_of(token));
    Query query = query_start(
        store, "SELECT role, person, CASE role WHEN 'student' THEN (SELECT max(name) FROM students "
               "WHERE task IN (SELECT name FROM tasks) AND id = person AND position IS NOT NULL) "
               "ELSE person END AS known "
               "FROM tokens WHERE hash = ? AND use = ? AND expires > ? AND known IS NOT NULL");
    query_text(&query, hash.hex);
    query_text(&query, use_names[use]);
    query_integer(&query, clock_unix_time());
    *out = (Person){0};
    if (query_next(&query)) {
        *out =
            (Person){AS_NOBODY, query_get_text(&query, arena, 1), query_get_text(&query, arena, 2)};
        for (PersonRole role = 0; role < PERSON_ROLE_COUNT; role++)
            if (bytes_are(query_get_bytes(&query, 0), person_role_name(role)))
                out->role = role;
    }
    return query_finish(&query, error);
}

bool tokens_end(Store *store, const char *token, Error *error) {
    Digest hash = digest_of(bytes_of(token));
    Query query = query_start(store, "DELETE FROM tokens WHERE hash = ?");
    query_text(&query, hash.hex);
    return query_finish(&query, error);
}

bool tokens_revoke(int64_t *count, Store *store, const Person *person, Error *error) {
    Query query =
        query_start(store, "DELETE FROM tokens WHERE person = ? AND (role = 'student') = ?");
    query_text(&query, person->id);
    query_integer(&query, person->role == AS_STUDENT);
    bool done = query_finish(&query, error);
    *count = sqlite3_changes(store->database);
    return done;
}
