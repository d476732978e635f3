#include "store/serving.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/units.h"
#include "store/query.h"

#include <fcntl.h>
#include <unistd.h>

// The server beats every second.
enum { LONGEST_PAUSE = 10, BEAT_SIZE = 32 };

static const char *const fact_names[] = {
    "url",         "fault",        "cluster",          "platform",       "members_url",
    "columns_url", "lists_wanted", "platform_trouble", "providers_staff"};

bool serving_set(Store *store, ServingFact fact, const char *value, Error *error) {
    Query query = query_start(store, "INSERT OR REPLACE INTO serving VALUES (?, ?)");
    query_text(&query, fact_names[fact]);
    query_text(&query, value);
    return query_finish(&query, error);
}

bool serving_get(const char **out, Arena *arena, Store *store, ServingFact fact, Error *error) {
    Query query = query_start(store, "SELECT value FROM serving WHERE name = ?");
    query_text(&query, fact_names[fact]);
    *out = query_next(&query) ? query_get_text(&query, arena, 0) : NULL;
    return query_finish(&query, error);
}

bool serving_beat(const Store *store, int64_t time, Error *error) {
    SCOPED(string_dispose) char *path = xformat("%s/heartbeat", store->folder);
    SCOPED(string_dispose) char *text = xformat("%-20lld\n", (long long)time);
    SCOPED(fd_dispose) int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    return (fd >= 0 && fd_write_all(fd, bytes_of(text))) ||
           fail_errno(error, "cannot write %s", path);
}

int64_t serving_last_beat(const Store *store) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error ignored = {0};
    SCOPED(buf_dispose) Buf text = {0};
    int64_t time;
    if (!fs_read(&text, path_join(&arena, store->folder, "heartbeat"), BEAT_SIZE, &ignored))
        return 0;
    Bytes digits = bytes_trim(buf_bytes(&text));
    return digits.size && parse_integer(&time, arena_copy(&arena, digits.data, digits.size)) ? time
                                                                                             : 0;
}

bool serving_add_outage(Store *store, Outage outage, Error *error) {
    Query query = query_start(store, "INSERT INTO outages VALUES (?, ?)");
    query_integer(&query, outage.from);
    query_integer(&query, outage.until);
    return query_finish(&query, error);
}

bool serving_outages(Outages *out, Arena *arena, Store *store, Error *error) {
    Query query = query_start(store, "SELECT began, ended FROM outages ORDER BY began");

    *out = (Outages){0};
    while (query_next(&query))
        *VEC_ADD(arena, out) = (Outage){query_get_integer(&query, 0), query_get_integer(&query, 1)};
    return query_finish(&query, error);
}

bool serving_is_down(Outage *so_far, const Store *store) {
    *so_far = (Outage){serving_last_beat(store), clock_unix_time()};
    return so_far->from && so_far->until > so_far->from + LONGEST_PAUSE;
}
