#include "store/submissions.h"

#include "base/random.h"
#include "store/query.h"

enum { ID_DIGITS = 20 };

#define SELECT(result)                                                                             \
    "SELECT number, id, task, student, team, received, trial, arguments, input, ranks, snapshot, " \
    "refusal, state, has_visible, version, " result                                                \
    ", pushed, commit_id, folder FROM submissions "
#define OF_OWNER "WHERE task = ?1 AND (student = ?2 OR team = ?3) "

static bool add_file(Store *store, int64_t number, const SentFile *file, Error *error) {
    Query query = query_start(store, "INSERT INTO sent_files VALUES (?, ?, ?)");
    query_integer(&query, number);
    query_text(&query, file->name);
    query_blob(&query, file->content);
    return query_finish(&query, error);
}

bool submissions_add(Submission *submission, Arena *arena, Store *store, const SentFiles *files,
                     const char *key, Error *error) {
    Digest random;
    if (!random_digest(&random, error))
        return false;
    submission->id = arena_copy(arena, random.hex, ID_DIGITS);
    Query query =
        query_about_student(store,
                            "INSERT INTO submissions (task, student, team, id, key, received, "
                            "trial, arguments, input, ranks) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                            submission->task, submission->student);
    query_text(&query, submission->team);
    query_text(&query, submission->id);
    query_text(&query, key);
    query_integer(&query, submission->received);
    query_integer(&query, submission->is_trial);
    query_text(&query, submission->own_run.arguments);
    query_text(&query, submission->own_run.input);
    query_integer(&query, submission->own_run.ranks);
    if (!query_finish(&query, error))
        return false;
    submission->number = sqlite3_last_insert_rowid(store->database);
    VEC_EACH (file, files)
        if (!add_file(store, submission->number, file, error))
            return false;
    return true;
}

static Submission submission_in(Query *query, Arena *arena) {
    SCOPED(json_dispose) json_t *json = query_get_json(query, 15);
    Result result = json ? result_from_json(arena, json) : (Result){0};
    return (Submission){.number = query_get_integer(query, 0),
                        .id = query_get_text(query, arena, 1),
                        .task = query_get_text(query, arena, 2),
                        .student = query_get_text(query, arena, 3),
                        .team = query_get_text(query, arena, 4),
                        .received = query_get_integer(query, 5),
                        .is_trial = query_get_integer(query, 6),
                        .own_run = {query_get_text(query, arena, 7),
                                    query_get_text(query, arena, 8),
                                    (int)query_get_integer(query, 9)},
                        .snapshot = query_get_text(query, arena, 10),
                        .refusal = query_get_text(query, arena, 11),
                        .state = (SubmissionState)query_get_integer(query, 12),
                        .has_visible = query_get_integer(query, 13),
                        .version = query_get_integer(query, 14),
                        .result = json ? arena_copy(arena, &result, sizeof result) : NULL,
                        .was_pushed = query_get_integer(query, 16),
                        .commit = query_get_text(query, arena, 17),
                        .within = query_get_text(query, arena, 18)};
}

static bool read_one(Submission *out, Arena *arena, Query *query, Error *error) {
    *out = query_next(query) ? submission_in(query, arena) : (Submission){0};
    return query_finish(query, error);
}

static bool read_all(Submissions *out, Arena *arena, Query *query, Error *error) {
    *out = (Submissions){0};
    while (query_next(query))
        *VEC_ADD(arena, out) = submission_in(query, arena);
    return query_finish(query, error);
}

bool submissions_find(Submission *out, Arena *arena, Store *store, const char *id, Error *error) {
    Query query = query_start(store, SELECT("result") "WHERE id = ?");
    query_text(&query, id);
    return read_one(out, arena, &query, error);
}

bool submissions_find_by_key(Submission *out, Arena *arena, Store *store, const char *student,
                             const char *key, Error *error) {
    Query query = query_start(store, SELECT("NULL") "WHERE student = ? AND key = ?");
    query_text(&query, student);
    query_text(&query, key);
    return read_one(out, arena, &query, error);
}

bool submissions_of(Submissions *out, Arena *arena, Store *store, const char *task,
                    const char *student, const char *team, size_t most, Error *error) {
    Query query = query_about_student(
        store, SELECT("result") OF_OWNER "ORDER BY number DESC LIMIT ?4", task, student);
    query_text(&query, team);
    query_integer(&query, (int64_t)most);
    return read_all(out, arena, &query, error);
}

bool submissions_last_hand_in(Submission *out, Arena *arena, Store *store, const Submission *like,
                              Error *error) {
    Query query = query_about_student(
        store, SELECT("NULL") OF_OWNER "AND NOT trial ORDER BY number DESC LIMIT 1", like->task,
        like->student);
    query_text(&query, like->team);
    return read_one(out, arena, &query, error);
}

bool submissions_unfinished(Submissions *out, Arena *arena, Store *store, Error *error) {
    Query query = query_start(store, SELECT("NULL") "WHERE state < 2 ORDER BY number");
    return read_all(out, arena, &query, error);
}

bool submissions_uses(Uses *out, Arena *arena, Store *store, const char *task, const char *student,
                      const char *team, Error *error) {
    Query query = query_about_student(
        store,
        "SELECT received, trial, state = 2, gpu_seconds FROM submissions " OF_OWNER
        "AND NOT pushed ORDER BY number",
        task, student);
    query_text(&query, team);
    *out = (Uses){0};
    while (query_next(&query))
        *VEC_ADD(arena, out) = (Use){query_get_integer(&query, 0), query_get_integer(&query, 1),
                                     query_get_integer(&query, 2), query_get_number(&query, 3)};
    return query_finish(&query, error);
}

bool submissions_files(SentFiles *out, Arena *arena, Store *store, int64_t number, Error *error) {
    Query query = query_start(
        store, "SELECT name, content FROM sent_files WHERE submission = ? ORDER BY rowid");
    query_integer(&query, number);
    *out = (SentFiles){0};
    while (query_next(&query)) {
        SentFile *file = VEC_ADD(arena, out);
        file->name = query_get_text(&query, arena, 0);
        Bytes content = query_get_bytes(&query, 1);
        file->content = (Bytes){arena_copy(arena, content.size ? content.data : "", content.size),
                                content.size};
    }
    return query_finish(&query, error);
}

bool submissions_set_unpacked(bool *is_first, Store *store, const Submission *submission,
                              Error *error) {
    Query query = query_start(store, "UPDATE submissions SET snapshot = ?, refusal = ? WHERE "
                                     "number = ? AND snapshot IS NULL AND refusal IS NULL");
    query_text(&query, submission->snapshot);
    query_text(&query, submission->refusal);
    query_integer(&query, submission->number);
    if (!query_finish(&query, error))
        return false;
    *is_first = sqlite3_changes(store->database);
    // What could not be unpacked may still be somebody's work.
    query = query_start(store, "DELETE FROM sent_files WHERE submission = ? AND ?");
    query_integer(&query, submission->number);
    query_integer(&query, submission->snapshot || submission->is_trial);
    return query_finish(&query, error);
}

bool submissions_set_push(Store *store, const Submission *submission, Error *error) {
    Query query = query_start(store, "UPDATE submissions SET pushed = 1, snapshot = ?, "
                                     "commit_id = ?, folder = ? WHERE number = ?");
    query_text(&query, submission->snapshot);
    query_text(&query, submission->commit);
    query_text(&query, submission->within);
    query_integer(&query, submission->number);
    return query_finish(&query, error);
}

bool submissions_update(Store *store, const Submission *submission, double gpu_seconds,
                        Error *error) {
    SCOPED(json_dispose)
    json_t *result = submission->result ? result_to_json(submission->result) : json_null();
    Query query = query_start(
        store,
        "UPDATE submissions SET state = ?, has_visible = max(has_visible, ?), gpu_seconds = ?, "
        "result = coalesce(nullif(?, 'null'), result), version = version + 1 WHERE number = ?");
    query_integer(&query, submission->state);
    query_integer(&query, submission->has_visible);
    query_number(&query, gpu_seconds);
    if (submission->result)
        query_json(&query, result);
    else
        query_text(&query, NULL);
    query_integer(&query, submission->number);
    return query_finish(&query, error);
}
