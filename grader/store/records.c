#include "store/records.h"

#include "base/clock.h"
#include "base/random.h"
#include "store/query.h"
#include "store/team_history.h"

static bool read_secret(const char **out, Arena *arena, Store *store, const char *task,
                        Error *error) {
    Query query = query_start(store, "SELECT seed FROM tasks WHERE name = ?");
    query_text(&query, task);
    *out = query_next(&query) ? query_get_text(&query, arena, 0) : NULL;
    return query_finish(&query, error);
}

bool records_set_secret(Store *store, const char *task, const char *secret, Error *error) {
    Query query = query_start(store, "INSERT OR IGNORE INTO tasks (name, seed) VALUES (?, ?)");
    query_text(&query, task);
    query_text(&query, secret);
    return query_finish(&query, error);
}

bool records_secret(const char **out, Arena *arena, Store *store, const char *task, Error *error) {
    if (!read_secret(out, arena, store, task, error))
        return false;
    if (*out)
        return true;
    Digest secret;
    return random_digest(&secret, error) && records_set_secret(store, task, secret.hex, error) &&
           read_secret(out, arena, store, task, error);
}

bool records_class(Class *out, Arena *arena, Store *store, const char *task, Error *error) {
    *out = (Class){0};
    Query query = query_start(store, "SELECT roster, course, number FROM passes WHERE task = ? "
                                     "ORDER BY number DESC LIMIT 1");
    query_text(&query, task);
    if (query_next(&query)) {
        out->roster_path = query_get_text(&query, arena, 0);
        out->course_path = query_get_text(&query, arena, 1);
        out->pass = query_get_integer(&query, 2);
    }
    if (!query_finish(&query, error))
        return false;
    query =
        query_start(store, "SELECT id, name, folder, location, team, section, logins FROM students "
                           "WHERE task = ? AND position IS NOT NULL ORDER BY position");
    query_text(&query, task);
    while (query_next(&query))
        *VEC_ADD(arena, &out->members) = (Member){query_get_text(&query, arena, 0),
                                                  query_get_text(&query, arena, 1),
                                                  query_get_text(&query, arena, 2),
                                                  query_get_text(&query, arena, 3),
                                                  NULL,
                                                  query_get_text(&query, arena, 4),
                                                  query_get_text(&query, arena, 5),
                                                  query_get_text(&query, arena, 6)};
    return query_finish(&query, error);
}

// Those who left the roster keep their row, without a position.
static bool replace_members(const Class *class, Store *store, const char *task, Error *error) {
    Query query = query_start(store, "UPDATE students SET position = NULL WHERE task = ?");
    query_text(&query, task);
    if (!query_finish(&query, error))
        return false;
    VEC_EACH (member, &class->members) {
        query = query_about_student(
            store, "INSERT OR REPLACE INTO students VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", task,
            member->id);
        query_integer(&query, member - class->members.items);
        query_text(&query, member->name);
        query_text(&query, member->location);
        query_text(&query, member->folder);
        query_text(&query, member->team);
        query_text(&query, member->section);
        query_text(&query, member->logins);
        if (!query_finish(&query, error))
            return false;
    }
    return true;
}

bool records_begin_pass(Class *class, Store *store, const char *task, const char *user,
                        Error *error) {
    if (!store_begin(store, error) || !replace_members(class, store, task, error) ||
        !team_history_share(store, task, class, error))
        return false;
    Query query =
        query_start(store, "INSERT INTO passes (task, time, user, version, roster, course) "
                           "VALUES (?, ?, ?, ?, ?, ?)");
    query_text(&query, task);
    query_integer(&query, clock_unix_time());
    query_text(&query, user);
    query_text(&query, PARGRADE_VERSION);
    query_text(&query, class->roster_path);
    query_text(&query, class->course_path);
    if (!query_finish(&query, error))
        return false;
    class->pass = sqlite3_last_insert_rowid(store->database);
    return store_commit(store, error);
}

bool records_explain_pass(Store *store, int64_t pass, const char *reason, Error *error) {
    Query query = query_start(store, "UPDATE passes SET reason = ? WHERE number = ?");
    query_text(&query, reason);
    query_integer(&query, pass);
    return query_finish(&query, error);
}

static const char *const mark_names[] = {[MARKED_ON_TIME] = "on_time", [MARKED_LATE] = "late"};

static PlatformMark mark_in(Query *query, int column) {
    Bytes name = query_get_bytes(query, column);
    return bytes_are(name, mark_names[MARKED_LATE]) ? MARKED_LATE
           : name.size                              ? MARKED_ON_TIME
                                                    : MARKED_NOTHING;
}

static FetchOutcome outcome_in(Query *query, int column) {
    FetchOutcome outcome = FETCH_OK;
    while (outcome < FETCH_FAILED &&
           !bytes_are(query_get_bytes(query, column), fetch_outcome_name(outcome)))
        outcome++;
    return outcome;
}

bool records_add_fetch(Store *store, const char *task, const char *student,
                       const FetchRecord *fetch, Error *error) {
    Query query = query_about_student(
        store,
        "INSERT INTO fetches (task, student, location, time, ended, outcome, message, snapshot, "
        "commit_id, commit_time, last_time, handed_in, marked, pass, branches, "
        "edits, doubt, branch) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, 0), nullif(?, 0), ?, nullif(?, 0), "
        "?, ?, ?, ?)",
        task, student);
    query_text(&query, fetch->location);
    query_integer(&query, fetch->time);
    query_integer(&query, clock_unix_time());
    query_text(&query, fetch_outcome_name(fetch->outcome));
    query_text(&query, fetch->message);
    query_text(&query, fetch->snapshot);
    query_text(&query, fetch->commit);
    query_integer(&query, fetch->commit_time);
    query_integer(&query, fetch->last_time);
    query_integer(&query, fetch->handed_in);
    query_text(&query, mark_names[fetch->marked]);
    query_integer(&query, fetch->pass);
    query_text(&query, fetch->branches);
    query_text(&query, fetch->edits);
    query_text(&query, fetch->doubt);
    query_text(&query, fetch->branch);
    return query_finish(&query, error);
}

bool records_fetches(FetchRecords *out, Arena *arena, Store *store, const char *task,
                     const char *student, Error *error) {
    *out = (FetchRecords){0};
    Query query =
        query_about_student(store,
                            "SELECT location, time, outcome, message, snapshot, commit_id, "
                            "commit_time, last_time, handed_in, marked, pass, number, "
                            "branches, edits, doubt, branch "
                            "FROM fetches WHERE task = ? AND student = ? "
                            "ORDER BY number",
                            task, student);
    while (query_next(&query))
        *VEC_ADD(arena, out) = (FetchRecord){query_get_text(&query, arena, 0),
                                             query_get_integer(&query, 1),
                                             outcome_in(&query, 2),
                                             query_get_text(&query, arena, 3),
                                             query_get_text(&query, arena, 4),
                                             query_get_text(&query, arena, 5),
                                             query_get_integer(&query, 6),
                                             query_get_integer(&query, 7),
                                             query_get_integer(&query, 8),
                                             mark_in(&query, 9),
                                             query_get_integer(&query, 10),
                                             query_get_integer(&query, 11),
                                             query_get_text(&query, arena, 12),
                                             query_get_text(&query, arena, 13),
                                             query_get_text(&query, arena, 14),
                                             query_get_text(&query, arena, 15)};
    return query_finish(&query, error);
}

bool records_first_collection(int64_t *out, Store *store, const char *task, Error *error) {
    Query query =
        query_start(store, "SELECT min(time) FROM fetches WHERE task = ? AND outcome != 'failed' "
                           "AND location != ''");
    query_text(&query, task);
    *out = query_next(&query) ? query_get_integer(&query, 0) : 0;
    return query_finish(&query, error);
}

bool records_last_collection(int64_t *out, Store *store, Error *error) {
    Query query = query_start(
        store, "SELECT max(ended, coalesce(last_time, 0), coalesce(passes.time, 0)) FROM fetches "
               "LEFT JOIN passes ON passes.number = pass ORDER BY fetches.number DESC LIMIT 1");
    *out = query_next(&query) ? query_get_integer(&query, 0) : 0;
    return query_finish(&query, error);
}

bool records_set_pick(Store *store, const char *task, const char *student, const char *path,
                      const char *user, const char *reason, Error *error) {
    Query query = query_about_student(
        store,
        "INSERT INTO picks (task, student, time, user, path, reason) VALUES (?, ?, ?, ?, ?, ?)",
        task, student);
    query_integer(&query, clock_unix_time());
    query_text(&query, user);
    query_text(&query, path);
    query_text(&query, reason);
    return query_finish(&query, error);
}

bool records_pick(Pick *out, Arena *arena, Store *store, const char *task, const char *student,
                  Error *error) {
    // The last word on any member of a team holds for all.
    Query query = query_about_student(
        store,
        "SELECT max(number), path FROM picks WHERE task = ?1 AND (student = ?2 OR (SELECT team "
        "FROM "
        "students WHERE task = ?1 AND id = student) = (SELECT team FROM students WHERE task = ?1 "
        "AND id = ?2))",
        task, student);
    *out = (Pick){0};
    if (query_next(&query))
        *out = (Pick){query_get_integer(&query, 0), query_get_text(&query, arena, 1)};
    return query_finish(&query, error);
}
