#include "store/requests.h"

#include "base/clock.h"
#include "store/query.h"

bool requests_add_post(Request *request, Store *store, const Post *post, Error *error) {
    Query query = query_about_student(
        store,
        "INSERT INTO posts (task, student, request, about, time, kind, author, text) "
        "VALUES (?, ?, nullif(?, 0), ?, ?, ?, ?, ?)",
        request->task, request->student);
    query_integer(&query, request->number);
    query_text(&query, request->number ? NULL : request->about);
    query_integer(&query, clock_unix_time());
    query_integer(&query, post->kind);
    query_text(&query, post->author);
    query_text(&query, post->text);
    if (!query_finish(&query, error))
        return false;
    if (!request->number)
        request->number = sqlite3_last_insert_rowid(store->database);
    return true;
}

static void add_post(Request *request, Arena *arena, Query *row) {
    static const RequestState states[] = {[POST_OF_STUDENT] = REQUEST_WAITING,
                                          [POST_OF_STAFF] = REQUEST_ANSWERED,
                                          [POST_CLOSING] = REQUEST_CLOSED};
    Post post = {query_get_integer(row, 3), query_get_integer(row, 4),
                 (PostKind)query_get_integer(row, 5), query_get_text(row, arena, 6),
                 query_get_text(row, arena, 7)};
    *VEC_ADD(arena, &request->posts) = post;
    if (post.kind < COUNT_OF(states))
        request->state = states[post.kind];
}

bool requests_of(Requests *out, Arena *arena, Store *store, const char *task, const char *student,
                 int64_t number, Error *error) {
    Query query = query_about_student(
        store,
        "SELECT coalesce(request, number) AS first, student, about, number, time, kind, author, "
        "text FROM posts WHERE task = ?1 AND (?2 IS NULL OR student = ?2) AND ?3 IN (0, first) "
        "ORDER BY first, number",
        task, student);
    Request *request = NULL;
    query_integer(&query, number);
    *out = (Requests){0};
    while (query_next(&query)) {
        if (!request || request->number != query_get_integer(&query, 0))
            *(request = VEC_ADD(arena, out)) =
                (Request){.number = query_get_integer(&query, 0),
                          .task = task,
                          .student = query_get_text(&query, arena, 1),
                          .about = query_get_text(&query, arena, 2)};
        add_post(request, arena, &query);
    }
    return query_finish(&query, error);
}

bool requests_next_replay(WantedReplay *out, Arena *arena, Store *store, Error *error) {
    Query query = query_start(
        store,
        "SELECT number, task, student FROM posts WHERE text IS NULL ORDER BY number LIMIT 1");
    *out = (WantedReplay){0};
    if (query_next(&query))
        *out = (WantedReplay){query_get_integer(&query, 0), query_get_text(&query, arena, 1),
                              query_get_text(&query, arena, 2)};
    return query_finish(&query, error);
}

bool requests_end_replay(Store *store, int64_t post, const char *text, Error *error) {
    Query query = query_start(store, "UPDATE posts SET text = ? WHERE number = ?");
    query_text(&query, text);
    query_integer(&query, post);
    return query_finish(&query, error);
}
