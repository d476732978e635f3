#include "store/releases.h"

#include "base/clock.h"
#include "store/query.h"

bool releases_set(Store *store, const char *task, bool released, const char *user, Error *error) {
    Query query =
        query_start(store, "INSERT INTO releases (task, time, user, released) VALUES (?, ?, ?, ?)");
    query_text(&query, task);
    query_integer(&query, clock_unix_time());
    query_text(&query, user);
    query_integer(&query, released);
    return query_finish(&query, error);
}

bool releases_time(int64_t *out, Store *store, const char *task, Error *error) {
    Query query = query_start(
        store, "SELECT time, released FROM releases WHERE task = ? ORDER BY number DESC LIMIT 1");
    query_text(&query, task);
    bool released = query_next(&query) && query_get_integer(&query, 1);
    *out = released ? query_get_integer(&query, 0) : 0;
    return query_finish(&query, error);
}
