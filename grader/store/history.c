#include "store/history.h"

#include "store/decisions.h"
#include "store/query.h"
#include "store/records.h"

static bool same(const char *left, const char *right) {
    return left == right || string_equal(left, right);
}

static void add_fetch(History *history, Arena *arena, const FetchRecord *fetch) {
    Event *last = history->count ? &history->items[history->count - 1] : NULL;
    int64_t last_time = fetch_last_look(fetch);
    if (last && last->fetch.handed_in == fetch->handed_in && last->fetch.marked == fetch->marked &&
        same(last->fetch.location, fetch->location) && last->fetch.outcome == fetch->outcome &&
        same(last->fetch.snapshot, fetch->snapshot) && same(last->fetch.commit, fetch->commit) &&
        same(last->fetch.message, fetch->message)) {
        last->repeats++;
        last->last_time = last_time;
        return;
    }
    *VEC_ADD(arena, history) =
        (Event){.kind = EVENT_FETCH, .time = fetch->time, .fetch = *fetch, .last_time = last_time};
}

// Each row is a time, a user, the path or the result, and a reason.
static bool add_rows(History *history, Arena *arena, Query query, EventKind kind, const char *task,
                     const char *student, Error *error) {
    query_text(&query, task);
    query_text(&query, student);
    while (query_next(&query))
        *VEC_ADD(arena, history) =
            (Event){.kind = kind,
                    .time = query_get_integer(&query, 0),
                    .user = query_get_text(&query, arena, 1),
                    .reason = query_get_text(&query, arena, 3),
                    .picked = kind == EVENT_PICK ? query_get_text(&query, arena, 2) : NULL,
                    .work = kind == EVENT_RESULT ? query_get_work(&query, arena, 2) : NULL};
    return query_finish(&query, error);
}

// Stable, as times are whole seconds.
static void sort_by_time(History *history) {
    for (size_t i = 1; i < history->count; i++) {
        Event moved = history->items[i];
        size_t place = i;
        for (; place && history->items[place - 1].time > moved.time; place--)
            history->items[place] = history->items[place - 1];
        history->items[place] = moved;
    }
}

bool history_of(History *out, Arena *arena, Store *store, const char *task, const char *student,
                Error *error) {
    static const char picks[] =
        "SELECT time, user, path, reason FROM picks WHERE task = ? AND student = ? ORDER BY number";
    static const char results[] =
        "SELECT results.time, user, coalesce(summary, result), reason "
        "FROM results JOIN passes ON passes.number = first_pass "
        "WHERE results.task = ?1 AND student = ?2 ORDER BY results.number";
    FetchRecords fetches;
    Decisions decisions;
    *out = (History){0};
    if (!records_fetches(&fetches, arena, store, task, student, error) ||
        !decisions_of(&decisions, arena, store, task, student, error))
        return false;
    VEC_EACH (fetch, &fetches)
        add_fetch(out, arena, fetch);
    if (!add_rows(out, arena, query_start(store, picks), EVENT_PICK, task, student, error) ||
        !add_rows(out, arena, query_start(store, results), EVENT_RESULT, task, student, error))
        return false;
    VEC_EACH (decision, &decisions)
        *VEC_ADD(arena, out) =
            (Event){.kind = EVENT_DECISION, .time = decision->time, .decision = decision};
    sort_by_time(out);
    return true;
}

bool history_last_pass(int64_t *time, const char **user, Arena *arena, Store *store,
                       const char *task, Error *error) {
    Query query = query_start(
        store, "SELECT time, user FROM passes WHERE task = ? ORDER BY number DESC LIMIT 1");
    query_text(&query, task);
    bool found = query_next(&query);
    *time = found ? query_get_integer(&query, 0) : 0;
    *user = found ? query_get_text(&query, arena, 1) : NULL;
    return query_finish(&query, error);
}
