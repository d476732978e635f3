#include "store/query.h"

// Step N takes a database from version N to N + 1. A released step never changes: add another.
static const char *const steps[] = {
    "CREATE TABLE evidence (key TEXT PRIMARY KEY, facts TEXT NOT NULL, data BLOB NOT NULL);"
    "CREATE TABLE tasks ("
    "  name TEXT PRIMARY KEY,"
    "  seed TEXT NOT NULL,"
    "  roster_path TEXT,"
    "  pass INTEGER NOT NULL DEFAULT 0);"
    "CREATE TABLE students ("
    "  task TEXT NOT NULL, id TEXT NOT NULL, position INTEGER NOT NULL,"
    "  name TEXT NOT NULL, repo TEXT NOT NULL, folder TEXT NOT NULL,"
    "  PRIMARY KEY (task, id));"
    "CREATE TABLE fetches ("
    "  number INTEGER PRIMARY KEY,"
    "  task TEXT NOT NULL, student TEXT NOT NULL, location TEXT NOT NULL,"
    "  time INTEGER NOT NULL,"
    "  outcome TEXT NOT NULL CHECK (outcome IN ('ok', 'empty', 'refused', 'failed')),"
    "  message TEXT, snapshot TEXT, commit_id TEXT, commit_time INTEGER);"
    "CREATE INDEX fetches_by_student ON fetches (task, student, number);"
    "CREATE TABLE picks ("
    "  task TEXT NOT NULL, student TEXT NOT NULL, path TEXT NOT NULL,"
    "  PRIMARY KEY (task, student));"
    "CREATE TABLE results ("
    "  task TEXT NOT NULL, student TEXT NOT NULL, pass INTEGER NOT NULL, result TEXT NOT NULL,"
    "  PRIMARY KEY (task, student));",
};

static bool read_version(int64_t *out, Store *store, Error *error) {
    Query query = query_start(store, "PRAGMA user_version");
    *out = query_next(&query) ? query_get_integer(&query, 0) : 0;
    if (!query_finish(&query, error))
        return false;
    return (*out >= 0 && *out <= (int64_t)COUNT_OF(steps)) ||
           fail_input(error,
                      "%s/state.db was written by a newer pargrade (format %d; this one "
                      "reads up to %zu); upgrade pargrade to open it",
                      store->folder, (int)*out, COUNT_OF(steps));
}

bool schema_bring_up_to_date(Store *store, Error *error) {
    int64_t version;
    if (!read_version(&version, store, error))
        return false;
    if (version == (int64_t)COUNT_OF(steps))
        return true;
    // Read again under the lock: another process may have been quicker.
    if (!store_begin(store, error) || !read_version(&version, store, error))
        return false;
    for (; version < (int64_t)COUNT_OF(steps); version++)
        if (!query_run_script(store, steps[version], error))
            return false;
    SCOPED(string_dispose) char *mark = xformat("PRAGMA user_version = %zu", COUNT_OF(steps));
    return query_run_script(store, mark, error) && store_commit(store, error);
}
