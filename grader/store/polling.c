#include "store/polling.h"

#include "store/query.h"

bool polling_note(bool *added, Store *store, const char *task, const char *student,
                  const FetchRecord *fetch, Error *error) {
    Query query = query_about_student(
        store,
        "UPDATE fetches SET last_time = max(coalesce(last_time, time), ?3) "
        "WHERE time <= ?4 AND location = ?5 AND outcome = ?6 AND message IS ?7 AND snapshot IS ?8 "
        "AND commit_id IS ?9 AND branches IS ?10 AND branch IS ?11 AND pass IS NOT NULL "
        "AND number = (SELECT number FROM fetches" LAST_OF_STUDENT ")",
        task, student);
    query_integer(&query, fetch_last_look(fetch));
    query_integer(&query, fetch->time);
    query_text(&query, fetch->location);
    query_text(&query, fetch_outcome_name(fetch->outcome));
    query_text(&query, fetch->message);
    query_text(&query, fetch->snapshot);
    query_text(&query, fetch->commit);
    query_text(&query, fetch->branches);
    query_text(&query, fetch->branch);
    if (!query_finish(&query, error))
        return false;
    *added = !sqlite3_changes(store->database);
    return !*added || records_add_fetch(store, task, student, fetch, error);
}

static bool read_integer(int64_t *out, Query query, Error *error) {
    *out = query_next(&query) ? query_get_integer(&query, 0) : 0;
    return query_finish(&query, error);
}

bool polling_last_fetch(int64_t *out, Store *store, const char *task, const char *student,
                        Error *error) {
    const char *sql =
        "SELECT max(number) FROM fetches WHERE task = ? AND student = ? AND pass IS NOT NULL";
    return read_integer(out, query_about_student(store, sql, task, student), error);
}

bool polling_last_pass(int64_t *out, Store *store, const char *task, Error *error) {
    Query query = query_start(store, "SELECT max(number) FROM passes WHERE task = ?");
    query_text(&query, task);
    return read_integer(out, query, error);
}

bool polling_set_finished(Store *store, const char *task, bool finished, Error *error) {
    Query query = query_start(store, "INSERT OR REPLACE INTO watches VALUES (?, ?)");
    query_text(&query, task);
    query_integer(&query, finished);
    return query_finish(&query, error);
}

bool polling_is_watched(int64_t *unfinished, Store *store, const char *task, Error *error) {
    Query query = query_start(store, "SELECT NOT finished FROM watches WHERE task = ?");
    query_text(&query, task);
    return read_integer(unfinished, query, error);
}

bool polling_foreign_writes(int64_t *out, Store *store, Error *error) {
    return read_integer(out, query_start(store, "PRAGMA data_version"), error);
}

void polling_set_patience(Store *store, double seconds) {
    sqlite3_busy_timeout(store->database, (int)(1000 * seconds));
}

void polling_roll_back(Store *store) {
    if (!sqlite3_get_autocommit(store->database))
        sqlite3_exec(store->database, "ROLLBACK", NULL, NULL, NULL);
}
