#include "store/results.h"

#include "base/clock.h"
#include "base/compact_json.h"
#include "store/query.h"

static json_t *json_in(Query *query, int column) {
    return compact_json_read(query_get_bytes(query, column));
}

static bool run(Store *store, const char *sql) {
    SCOPED(error_dispose) Error ignored = {0};
    Query query = query_start(store, sql);
    return query_finish(&query, &ignored);
}

// Without it the same is read, only more slowly, so a failure is left for the reading to report.
ReadHold read_hold_start(Store *store) {
    return (ReadHold){sqlite3_get_autocommit(store->database) && run(store, "BEGIN") ? store
                                                                                     : NULL};
}

void read_hold_dispose(ReadHold *hold) {
    if (hold->store)
        run(hold->store, "COMMIT");
}

bool records_put_result(Store *store, const char *task, const char *student, Basis basis,
                        const json_t *result, Error *error) {
    static const char *const confirm_or_add[] = {
        "UPDATE results SET last_pass = ?3, pick = nullif(?4, 0), fetch = ?7 "
        "WHERE result = ?5 AND number = (SELECT number FROM results" LAST_OF_STUDENT ")",
        "INSERT INTO results (task, student, first_pass, last_pass, pick, result, time, fetch) "
        "VALUES (?1, ?2, ?3, ?3, nullif(?4, 0), ?5, ?6, ?7)"};
    SCOPED(buf_dispose) Buf text = {0};
    json_write(&text, result, JSON_COMPACT);
    for (size_t i = 0; i < COUNT_OF(confirm_or_add); i++) {
        Query query = query_about_student(store, confirm_or_add[i], task, student);
        query_integer(&query, basis.pass);
        query_integer(&query, basis.pick);
        query_text(&query, buf_text(&text));
        query_integer(&query, clock_unix_time());
        query_integer(&query, basis.fetch);
        if (!query_finish(&query, error))
            return false;
        if (sqlite3_changes(store->database))
            break;
    }
    return true;
}

bool records_result(json_t **out, Basis *basis, Store *store, const char *task, const char *student,
                    Error *error) {
    Query query = query_about_student(
        store, "SELECT result, last_pass, pick, fetch FROM results" LAST_OF_STUDENT, task, student);
    *out = NULL;
    *basis = (Basis){0};
    if (query_next(&query)) {
        *out = json_in(&query, 0);
        *basis = (Basis){query_get_integer(&query, 1), query_get_integer(&query, 2),
                         query_get_integer(&query, 3)};
    }
    return query_finish(&query, error);
}

bool records_has_newer_work(bool *out, Store *store, const char *task, const char *student,
                            Basis basis, Error *error) {
    Query query = query_about_student(
        store,
        "SELECT 1 FROM fetches WHERE task = ? AND student = ? AND number > ? AND pass IS NOT NULL "
        "AND snapshot IS NOT NULL LIMIT 1",
        task, student);
    query_integer(&query, basis.fetch);
    *out = query_next(&query);
    return query_finish(&query, error);
}

static bool set_in_pass(Store *store, const char *sql, int64_t pass, const json_t *value,
                        Error *error) {
    SCOPED(buf_dispose) Buf text = {0};
    json_write(&text, value, JSON_COMPACT);
    Query query = query_start(store, sql);
    query_text(&query, buf_text(&text));
    query_integer(&query, pass);
    return query_finish(&query, error);
}

bool records_set_files(Store *store, int64_t pass, const json_t *files, Error *error) {
    return set_in_pass(store, "UPDATE passes SET files = ?1 WHERE number = ?2 AND files IS NOT ?1",
                       pass, files, error);
}

bool records_files(json_t **out, Store *store, int64_t pass, Error *error) {
    Query query = query_start(store, "SELECT files FROM passes WHERE number = ?");
    query_integer(&query, pass);
    *out = query_next(&query) ? json_in(&query, 0) : NULL;
    return query_finish(&query, error);
}

bool records_set_policy(Store *store, int64_t pass, const json_t *policy, Error *error) {
    return set_in_pass(store,
                       "UPDATE passes SET policy = ?1 WHERE number = ?2 AND policy IS NOT ?1", pass,
                       policy, error);
}

bool records_policy(json_t **out, Store *store, const char *task, Error *error) {
    Query query = query_start(store, "SELECT policy FROM passes WHERE task = ? AND policy IS NOT "
                                     "NULL ORDER BY number DESC LIMIT 1");
    query_text(&query, task);
    *out = query_next(&query) ? json_in(&query, 0) : NULL;
    return query_finish(&query, error);
}
