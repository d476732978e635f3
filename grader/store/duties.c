#include "store/duties.h"

#include "base/clock.h"
#include "model/person.h"
#include "store/query.h"

static bool add_parts(Store *store, int64_t duty, const char *kind, const Strings *names,
                      Error *error) {
    VEC_EACH (name, names) {
        Query query = query_start(store, "INSERT INTO duty_parts VALUES (?, ?, ?)");
        query_integer(&query, duty);
        query_text(&query, kind);
        query_text(&query, *name);
        if (!query_finish(&query, error))
            return false;
    }
    return true;
}

bool duties_add(Duty *duty, Store *store, Error *error) {
    if (!store_begin(store, error))
        return false;
    duty->time = clock_unix_time();
    Query query = query_start(store, "INSERT INTO duties VALUES (NULL, ?, ?, ?, ?, ?)");
    query_text(&query, duty->assistant);
    query_integer(&query, duty->time);
    query_text(&query, duty->user);
    query_text(&query, duty->reason);
    query_integer(&query, duty->everyone);
    if (!query_finish(&query, error))
        return false;
    int64_t number = sqlite3_last_insert_rowid(store->database);
    return add_parts(store, number, "section", &duty->sections, error) &&
           add_parts(store, number, "student", &duty->students, error) &&
           store_commit(store, error);
}

bool duties_list(Duties *out, Arena *arena, Store *store, Error *error) {
    Query query = query_start(
        store,
        "WITH assistants (called) AS (SELECT person FROM tokens WHERE role = 'assistant' UNION "
        "SELECT id FROM platform_accounts WHERE role = ? UNION SELECT assistant FROM duties) "
        "SELECT called, everyone, time, user, reason, kind, name FROM assistants LEFT JOIN duties "
        "ON number = (SELECT max(number) FROM duties WHERE assistant = called) "
        "LEFT JOIN duty_parts ON duty = number ORDER BY called, duty_parts.rowid");
    Duty *duty = NULL;
    query_integer(&query, AS_ASSISTANT);
    *out = (Duties){0};
    while (query_next(&query)) {
        if (!duty || !bytes_are(query_get_bytes(&query, 0), duty->assistant))
            *(duty = VEC_ADD(arena, out)) = (Duty){.assistant = query_get_text(&query, arena, 0),
                                                   .everyone = query_get_integer(&query, 1),
                                                   .time = query_get_integer(&query, 2),
                                                   .user = query_get_text(&query, arena, 3),
                                                   .reason = query_get_text(&query, arena, 4)};
        Bytes kind = query_get_bytes(&query, 5);
        Strings *names = bytes_are(kind, "section") ? &duty->sections : &duty->students;
        if (kind.size)
            *VEC_ADD(arena, names) = query_get_text(&query, arena, 6);
    }
    return query_finish(&query, error);
}

bool duties_cover(bool *out, Store *store, const char *assistant, const char *task,
                  const char *student, Error *error) {
    Query query = query_about_student(
        store,
        "WITH own AS (SELECT id, section, team FROM students WHERE task = ?1 AND id = ?2), "
        "mates AS (SELECT id, section FROM own UNION ALL SELECT id, section FROM students WHERE "
        "task = ?1 AND team = (SELECT team FROM own) AND position IS NOT NULL) "
        "SELECT everyone OR EXISTS (SELECT 1 FROM mates, duty_parts WHERE duty = number AND "
        "(kind = 'student' AND name = id OR kind = 'section' AND section = name)) "
        "FROM duties WHERE assistant = ?3 ORDER BY number DESC LIMIT 1",
        task, student);
    query_text(&query, assistant);
    *out = query_next(&query) && query_get_integer(&query, 0);
    return query_finish(&query, error);
}

bool duties_known_sections(Strings *out, Arena *arena, Store *store, Error *error) {
    Query query = query_start(store, "SELECT DISTINCT section FROM students WHERE section IS NOT "
                                     "NULL AND position IS NOT NULL ORDER BY section");
    *out = (Strings){0};
    while (query_next(&query))
        *VEC_ADD(arena, out) = query_get_text(&query, arena, 0);
    return query_finish(&query, error);
}
