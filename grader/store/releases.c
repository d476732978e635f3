#include "store/releases.h"

#include "base/clock.h"
#include "store/query.h"

bool releases_set(Store *store, const char *task, const char *student, bool released,
                  const char *user, const char *reason, Error *error) {
    Query query = query_about_student(
        store,
        "INSERT INTO releases (task, student, time, user, released, reason, fetch) "
        "VALUES (?, ?, ?, ?, ?, ?, (SELECT max(number) FROM fetches))",
        task, student);
    query_integer(&query, clock_unix_time());
    query_text(&query, user);
    query_integer(&query, released);
    query_text(&query, reason);
    return query_finish(&query, error);
}

bool releases_time(int64_t *out, Store *store, const char *task, const char *student,
                   Error *error) {
    Query query =
        query_about_student(store,
                            "SELECT time, released FROM releases WHERE task = ?1 AND "
                            "(student IS NULL OR student = ?2) ORDER BY number DESC LIMIT 1",
                            task, student);
    bool released = query_next(&query) && query_get_integer(&query, 1);
    *out = released ? query_get_integer(&query, 0) : 0;
    return query_finish(&query, error);
}

bool releases_first(Reveal *out, Store *store, const char *task, const char *student,
                    Error *error) {
    Query query = query_about_student(
        store,
        "SELECT time, fetch FROM releases WHERE task = ?1 AND released AND (student IS NULL OR "
        "student = ?2 OR student IN (SELECT id FROM students WHERE task = ?1 AND team = "
        "(SELECT team FROM students WHERE task = ?1 AND id = ?2))) ORDER BY number LIMIT 1",
        task, student);
    *out = query_next(&query) ? (Reveal){query_get_integer(&query, 0), query_get_integer(&query, 1)}
                              : (Reveal){0};
    return query_finish(&query, error);
}

bool releases_list(ReleaseRecords *out, Arena *arena, Store *store, const char *task,
                   Error *error) {
    Query query =
        query_start(store, "SELECT time, user, reason, released, count(student) FROM releases "
                           "WHERE task = ? GROUP BY time, user, reason, released, student IS NULL "
                           "ORDER BY max(number) DESC");
    query_text(&query, task);
    *out = (ReleaseRecords){0};
    while (query_next(&query))
        *VEC_ADD(arena, out) =
            (ReleaseRecord){query_get_integer(&query, 0), query_get_text(&query, arena, 1),
                            query_get_text(&query, arena, 2), query_get_integer(&query, 3),
                            (size_t)query_get_integer(&query, 4)};
    return query_finish(&query, error);
}
