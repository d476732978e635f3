#include "store/records.h"

#include "store/query.h"

#include <sys/random.h>

static Query about_student(Store *store, const char *sql, const char *task, const char *student) {
    Query query = query_start(store, sql);
    query_text(&query, task);
    query_text(&query, student);
    return query;
}

static bool read_secret(const char **out, Arena *arena, Store *store, const char *task,
                        Error *error) {
    Query query = query_start(store, "SELECT seed FROM tasks WHERE name = ?");
    query_text(&query, task);
    *out = query_next(&query) ? query_get_text(&query, arena, 0) : NULL;
    return query_finish(&query, error);
}

bool records_secret(const char **out, Arena *arena, Store *store, const char *task, Error *error) {
    if (!read_secret(out, arena, store, task, error))
        return false;
    if (*out)
        return true;
    char random[32];
    if (getrandom(random, sizeof random, 0) != sizeof random)
        return fail_errno(error, "cannot make a secret seed");
    Digest secret = digest_of((Bytes){random, sizeof random});
    Query query = query_start(store, "INSERT OR IGNORE INTO tasks (name, seed) VALUES (?, ?)");
    query_text(&query, task);
    query_text(&query, secret.hex);
    return query_finish(&query, error) && read_secret(out, arena, store, task, error);
}

bool records_class(Class *out, Arena *arena, Store *store, const char *task, Error *error) {
    *out = (Class){0};
    Query query = query_start(store, "SELECT roster_path, pass FROM tasks WHERE name = ?");
    query_text(&query, task);
    if (query_next(&query)) {
        out->roster_path = query_get_text(&query, arena, 0);
        out->pass = query_get_integer(&query, 1);
    }
    if (!query_finish(&query, error))
        return false;
    query = query_start(store, "SELECT id, name, repo, folder FROM students WHERE task = ? "
                               "ORDER BY position");
    query_text(&query, task);
    while (query_next(&query))
        *VEC_ADD(arena, &out->members) =
            (Member){query_get_text(&query, arena, 0), query_get_text(&query, arena, 1),
                     query_get_text(&query, arena, 2), query_get_text(&query, arena, 3)};
    return query_finish(&query, error);
}

static bool replace_members(const Class *class, Store *store, const char *task, Error *error) {
    Query query = query_start(store, "DELETE FROM students WHERE task = ?");
    query_text(&query, task);
    if (!query_finish(&query, error))
        return false;
    VEC_EACH (member, &class->members) {
        query = about_student(store, "INSERT INTO students VALUES (?, ?, ?, ?, ?, ?)", task,
                              member->id);
        query_integer(&query, member - class->members.items);
        query_text(&query, member->name);
        query_text(&query, member->repo);
        query_text(&query, member->folder);
        if (!query_finish(&query, error))
            return false;
    }
    return true;
}

bool records_begin_pass(Class *class, Store *store, const char *task, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *secret;
    if (!records_secret(&secret, &arena, store, task, error) || !store_begin(store, error) ||
        !replace_members(class, store, task, error))
        return false;
    Query query = query_start(store, "UPDATE tasks SET roster_path = ?, pass = ? WHERE name = ?");
    query_text(&query, class->roster_path);
    query_integer(&query, ++class->pass);
    query_text(&query, task);
    return query_finish(&query, error) && store_commit(store, error);
}

bool records_add_fetch(Store *store, const char *task, const char *student,
                       const FetchRecord *fetch, Error *error) {
    Query query = about_student(
        store, "INSERT INTO fetches VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)", task, student);
    query_text(&query, fetch->location);
    query_integer(&query, fetch->time);
    query_text(&query, fetch->outcome);
    query_text(&query, fetch->message);
    query_text(&query, fetch->snapshot);
    query_text(&query, fetch->commit);
    query_integer(&query, fetch->commit_time);
    return query_finish(&query, error);
}

bool records_fetches(FetchRecords *out, Arena *arena, Store *store, const char *task,
                     const char *student, Error *error) {
    *out = (FetchRecords){0};
    Query query = about_student(store,
                                "SELECT location, time, outcome, message, snapshot, commit_id, "
                                "commit_time FROM fetches WHERE task = ? AND student = ? "
                                "ORDER BY number",
                                task, student);
    while (query_next(&query))
        *VEC_ADD(arena, out) =
            (FetchRecord){query_get_text(&query, arena, 0), query_get_integer(&query, 1),
                          query_get_text(&query, arena, 2), query_get_text(&query, arena, 3),
                          query_get_text(&query, arena, 4), query_get_text(&query, arena, 5),
                          query_get_integer(&query, 6)};
    return query_finish(&query, error);
}

bool records_set_pick(Store *store, const char *task, const char *student, const char *path,
                      Error *error) {
    Query query = about_student(store,
                                path ? "INSERT OR REPLACE INTO picks VALUES (?, ?, ?)"
                                     : "DELETE FROM picks WHERE task = ? AND student = ?",
                                task, student);
    if (path)
        query_text(&query, path);
    return query_finish(&query, error);
}

bool records_pick(const char **out, Arena *arena, Store *store, const char *task,
                  const char *student, Error *error) {
    Query query = about_student(store, "SELECT path FROM picks WHERE task = ? AND student = ?",
                                task, student);
    *out = query_next(&query) ? query_get_text(&query, arena, 0) : NULL;
    return query_finish(&query, error);
}

bool records_put_result(Store *store, const char *task, const char *student, int64_t pass,
                        const json_t *result, Error *error) {
    SCOPED(buf_dispose) Buf text = {0};
    json_write(&text, result, JSON_COMPACT);
    Query query =
        about_student(store, "INSERT OR REPLACE INTO results VALUES (?, ?, ?, ?)", task, student);
    query_integer(&query, pass);
    query_text(&query, buf_text(&text));
    return query_finish(&query, error);
}

bool records_result(json_t **out, int64_t *pass, Store *store, const char *task,
                    const char *student, Error *error) {
    Query query = about_student(
        store, "SELECT result, pass FROM results WHERE task = ? AND student = ?", task, student);
    *out = NULL;
    *pass = 0;
    if (query_next(&query)) {
        Bytes text = query_get_bytes(&query, 0);
        *out = json_loadb(text.data, text.size, 0, NULL);
        *pass = query_get_integer(&query, 1);
    }
    return query_finish(&query, error);
}
