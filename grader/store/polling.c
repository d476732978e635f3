#include "store/polling.h"

#include "store/query.h"

bool polling_note(bool *added, Store *store, const char *task, const char *student,
                  const FetchRecord *fetch, Error *error) {
    Query query = query_about_student(
        store,
        "UPDATE fetches SET last_time = max(coalesce(last_time, time), ?3) "
        "WHERE time <= ?4 AND location = ?5 AND outcome = ?6 AND message IS ?7 AND snapshot IS ?8 "
        "AND commit_id IS ?9 AND branches IS ?10 AND branch IS ?11 AND pass IS NOT NULL "
        "AND number = (SELECT number FROM fetches WHERE task = ?1 AND student = ?2 "
        "AND location != '" SERVER_LOCATION "' ORDER BY number DESC LIMIT 1)",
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

bool polling_arrived(ArrivedList *out, int64_t *after, Arena *arena, Store *store, const char *task,
                     Error *error) {
    int64_t last;
    *out = (ArrivedList){0};
    if (!read_integer(&last, query_start(store, "SELECT max(number) FROM fetches"), error))
        return false;
    Query query = query_start(
        store, "SELECT student, snapshot, time, max(number) FROM fetches NOT INDEXED "
               "WHERE task = ?1 AND number > ?2 AND number <= ?3 AND snapshot IS NOT NULL "
               "AND pass IS NOT NULL AND location != '" SERVER_LOCATION "' GROUP BY student "
               "HAVING ?2 OR max(number) > (SELECT coalesce(max(fetch), 0) FROM results "
               "WHERE task = ?1 AND student = fetches.student) ORDER BY 4");
    query_text(&query, task);
    query_integer(&query, *after);
    query_integer(&query, last);
    while (query_next(&query))
        *VEC_ADD(arena, out) =
            (Arrived){query_get_text(&query, arena, 0), query_get_text(&query, arena, 1),
                      query_get_integer(&query, 2)};
    *after = last;
    return query_finish(&query, error);
}

bool polling_last_pass(int64_t *out, Store *store, const char *task, Error *error) {
    Query query = query_start(store, "SELECT max(number) FROM passes WHERE task = ?");
    query_text(&query, task);
    return read_integer(out, query, error);
}

bool polling_count_decisions(int64_t *out, Store *store, const char *task, Error *error) {
    Query query = query_start(store, "SELECT (SELECT count(*) FROM decisions WHERE task = ?1) + "
                                     "(SELECT count(*) FROM picks WHERE task = ?1)");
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
