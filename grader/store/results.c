#include "store/results.h"

#include "base/clock.h"
#include "store/query.h"

const GradedWork *query_get_work(Query *query, Arena *arena, int column) {
    SCOPED(json_dispose) json_t *json = query_get_json(query, column);
    return graded_work_from_json(arena, json);
}

static void bind_result(Query *query, Basis basis, const json_t *result) {
    query_integer(query, basis.pass);
    query_integer(query, basis.pick);
    query_integer(query, basis.fetch);
    query_json(query, result);
}

bool results_put(Store *store, const char *task, const char *student, Basis basis,
                 const GradedWork *work, Error *error) {
    SCOPED(json_dispose) json_t *result = graded_work_to_json(work);
    Query query = query_about_student(
        store,
        "UPDATE results SET last_pass = ?3, pick = nullif(?4, 0), fetch = ?5 "
        "WHERE result = ?6 AND number = (SELECT number FROM results" LAST_OF_STUDENT ")",
        task, student);
    bind_result(&query, basis, result);
    if (!query_finish(&query, error))
        return false;
    if (sqlite3_changes(store->database))
        return true;
    SCOPED(json_dispose) json_t *summary = graded_work_to_summary(work);
    query = query_about_student(store,
                                "INSERT INTO results (task, student, first_pass, last_pass, pick, "
                                "fetch, result, summary, time) "
                                "VALUES (?1, ?2, ?3, ?3, nullif(?4, 0), ?5, ?6, ?7, ?8)",
                                task, student);
    bind_result(&query, basis, result);
    query_json(&query, summary);
    query_integer(&query, clock_unix_time());
    return query_finish(&query, error);
}

static bool read_last(const GradedWork **out, Basis *basis, Arena *arena, Query query,
                      Error *error) {
    *out = NULL;
    *basis = (Basis){0};
    if (query_next(&query)) {
        *out = query_get_work(&query, arena, 0);
        *basis = (Basis){query_get_integer(&query, 1), query_get_integer(&query, 2),
                         query_get_integer(&query, 3)};
    }
    return query_finish(&query, error);
}

bool results_last(const GradedWork **out, Basis *basis, Arena *arena, Store *store,
                  const char *task, const char *student, Error *error) {
    const char *sql =
        "SELECT coalesce(summary, result), last_pass, pick, fetch FROM results" LAST_OF_STUDENT;
    return read_last(out, basis, arena, query_about_student(store, sql, task, student), error);
}

bool results_last_in_full(const GradedWork **out, Basis *basis, Arena *arena, Store *store,
                          const char *task, const char *student, Error *error) {
    const char *sql = "SELECT result, last_pass, pick, fetch FROM results" LAST_OF_STUDENT;
    return read_last(out, basis, arena, query_about_student(store, sql, task, student), error);
}

static bool find_any(bool *out, Store *store, const char *sql, const char *task,
                     const char *student, int64_t fetch, Error *error) {
    Query query = query_about_student(store, sql, task, student);
    query_integer(&query, fetch);
    *out = query_next(&query);
    return query_finish(&query, error);
}

#define NEWER_FETCH                                                                                \
    "SELECT 1 FROM fetches WHERE task = ?1 AND student = ?2 AND number > ?3 AND pass IS NOT NULL "

bool results_have_newer_work(bool *out, Store *store, const char *task, const char *student,
                             Basis basis, Error *error) {
    static const char sql[] =
        NEWER_FETCH "AND snapshot IS NOT NULL UNION ALL "
                    "SELECT 1 FROM submissions INDEXED BY submissions_unfinished WHERE state < 2 "
                    "AND task = ?1 AND NOT trial "
                    "AND snapshot IS NULL AND refusal IS NULL AND (student = ?2 OR team = (SELECT "
                    "team FROM students WHERE task = ?1 AND id = ?2)) LIMIT 1";
    return find_any(out, store, sql, task, student, basis.fetch, error);
}

bool results_have_newer_fetch(bool *out, Store *store, const char *task, const char *student,
                              int64_t fetch, Error *error) {
    return find_any(out, store, NEWER_FETCH "LIMIT 1", task, student, fetch, error);
}

bool results_behind(Strings *out, Arena *arena, Store *store, const char *task, int64_t pass,
                    Error *error) {
    Query query =
        query_start(store, "SELECT id FROM students LEFT JOIN results ON results.number = "
                           "(SELECT max(number) FROM results WHERE task = ?1 AND student = id) "
                           "WHERE students.task = ?1 AND position IS NOT NULL AND "
                           "(coalesce(last_pass, 0) < ?2 OR EXISTS "
                           "(SELECT 1 FROM fetches WHERE task = ?1 AND student = id AND number > "
                           "coalesce(results.fetch, 0) AND pass IS NOT NULL)) "
                           "ORDER BY position DESC");
    query_text(&query, task);
    query_integer(&query, pass);
    *out = (Strings){0};
    while (query_next(&query))
        *VEC_ADD(arena, out) = query_get_text(&query, arena, 0);
    return query_finish(&query, error);
}

bool records_set_files(Store *store, int64_t pass, const json_t *files, Error *error) {
    Query query =
        query_start(store, "UPDATE passes SET files = ?1 WHERE number = ?2 AND files IS NOT ?1");
    query_json(&query, files);
    query_integer(&query, pass);
    return query_finish(&query, error);
}

bool records_files(json_t **out, Store *store, int64_t pass, Error *error) {
    Query query = query_start(store, "SELECT files FROM passes WHERE number = ?");
    query_integer(&query, pass);
    *out = query_next(&query) ? query_get_json(&query, 0) : NULL;
    return query_finish(&query, error);
}
