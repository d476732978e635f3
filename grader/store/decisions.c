#include "store/decisions.h"

#include "base/clock.h"
#include "store/query.h"

#define TEAM "(SELECT team FROM students WHERE task = ?1 AND id = ?2)"

static const char *const kind_names[DECISION_COUNT] = {
    "extension", "date",    "fix",        "comment",   "mark", "adjustment",
    "score",     "excusal", "settlement", "deduction", "undo"};

bool decisions_add(Decision *decision, Store *store, const char *task, Error *error) {
    decision->time = clock_unix_time();

    Query query = query_about_student(
        store,
        "INSERT INTO decisions (task, student, time, user, reason, kind, item, snapshot, fixed, "
        "points, date, undoes, account, basis, batch, place, quote, work, team) VALUES (?, ?, ?, "
        "?, ?, ?, ?, ?, ?, ?, "
        "nullif(?, 0), "
        "nullif(?, 0), ?, ?, nullif(?, 0), ?, ?, ?, " TEAM ")",
        task, decision->student);
    query_integer(&query, decision->time);
    query_text(&query, decision->user);
    query_text(&query, decision->reason);
    query_text(&query, kind_names[decision->kind]);
    query_text(&query, decision->item);
    query_text(&query, decision->snapshot);
    query_text(&query, decision->fixed);
    query_number(&query, decision->points);
    query_integer(&query, decision->date);
    query_integer(&query, decision->undoes);
    query_text(&query, decision->account);
    query_number(&query, decision->basis);
    query_integer(&query, decision->batch);
    query_text(&query, decision->place);
    query_text(&query, decision->quote);
    query_text(&query, decision->work);
    if (!query_finish(&query, error))
        return false;
    decision->number = sqlite3_last_insert_rowid(store->database);
    return true;
}

#define SELECT_DECISIONS                                                                           \
    "SELECT number, time, student, user, reason, kind, item, snapshot, fixed, points, date, "      \
    "undoes, account, basis, coalesce(batch, number), place, quote, work, team = " TEAM            \
    ", team IS NULL OR " TEAM " IS NULL FROM decisions "

enum { SAME_TEAM = 18, WITHOUT_TEAM };

static Decision decision_in(Query *query, Arena *arena) {
    Decision decision = {.number = query_get_integer(query, 0),
                         .time = query_get_integer(query, 1),
                         .student = query_get_text(query, arena, 2),
                         .user = query_get_text(query, arena, 3),
                         .reason = query_get_text(query, arena, 4),
                         .item = query_get_text(query, arena, 6),
                         .snapshot = query_get_text(query, arena, 7),
                         .fixed = query_get_text(query, arena, 8),
                         .points = query_get_number(query, 9),
                         .date = query_get_integer(query, 10),
                         .undoes = query_get_integer(query, 11),
                         .account = query_get_text(query, arena, 12),
                         .basis = query_get_number(query, 13),
                         .batch = query_get_integer(query, 14),
                         .place = query_get_text(query, arena, 15),
                         .quote = query_get_text(query, arena, 16),
                         .work = query_get_text(query, arena, 17)};
    const char *kind = query_get_text(query, arena, 5);
    while (decision.kind < DECISION_UNDO && !string_equal(kind_names[decision.kind], kind))
        decision.kind++;
    return decision;
}

// False if what it takes back is not among them.
static bool undo(Decisions *decisions, int64_t number) {
    VEC_EACH (decision, decisions) {
        if (decision->number == number) {
            decision->undone = true;
            return true;
        }
    }
    return false;
}

// A mark or a comment is about one team's work, and stays with that team when its members change. A
// team has the other shared decisions of its present members, and keeps those of former ones.
static bool holds_for(const Decision *decision, Query *row, const char *student) {
    bool own = string_equal(decision->student, student);
    if (decision->kind == DECISION_MARK || decision->kind == DECISION_COMMENT)
        return query_get_integer(row, SAME_TEAM) || (own && query_get_integer(row, WITHOUT_TEAM));
    return own || decision_is_shared(decision->kind);
}

static bool is_in_a_team(bool *out, Store *store, const char *task, const char *student,
                         Error *error) {
    Query query = query_about_student(store, "SELECT " TEAM " IS NOT NULL", task, student);
    *out = query_next(&query) && query_get_integer(&query, 0);
    return query_finish(&query, error);
}

static bool has_number(const Decisions *decisions, int64_t number) {
    VEC_EACH (decision, decisions)
        if (decision->number == number)
            return true;
    return false;
}

static bool add_used_deductions(Decisions *out, Arena *arena, Store *store, const char *task,
                                Error *error) {
    static const char sql[] = SELECT_DECISIONS
        "AS own WHERE task = ?1 AND student = ?2 AND coalesce(batch, number) = ?3 AND NOT EXISTS "
        "(SELECT 1 FROM decisions WHERE undoes = own.number) ORDER BY number";
    for (size_t i = 0, count = out->count; i < count; i++) {
        int64_t used = out->items[i].batch;
        if (out->items[i].kind != DECISION_COMMENT || out->items[i].undone || has_number(out, used))
            continue;
        Query query = query_about_student(store, sql, task, NO_STUDENT);
        query_integer(&query, used);
        while (query_next(&query))
            *VEC_ADD(arena, out) = decision_in(&query, arena);
        if (!query_finish(&query, error))
            return false;
    }
    return true;
}

bool decisions_of(Decisions *out, Arena *arena, Store *store, const char *task, const char *student,
                  Error *error) {
    static const char of_task[] = SELECT_DECISIONS "WHERE task = ?1 ORDER BY number";
    static const char own[] = SELECT_DECISIONS "WHERE task = ?1 AND student = ?2 ORDER BY number";
    static const char of_team[] = SELECT_DECISIONS
        "WHERE number IN (WITH near AS (SELECT number FROM decisions WHERE task = ?1 AND student "
        "IN "
        "(SELECT ?2 UNION ALL SELECT id FROM students WHERE task = ?1 AND position IS NOT NULL AND "
        "team = " TEAM ") UNION SELECT number FROM decisions WHERE task = ?1 AND team = " TEAM ") "
        "SELECT * FROM near UNION SELECT number FROM decisions WHERE undoes IN near) ORDER BY "
        "number";
    *out = (Decisions){0};
    bool in_a_team = false;
    if (student && !is_in_a_team(&in_a_team, store, task, student, error))
        return false;
    Query query = query_about_student(store,
                                      !student    ? of_task
                                      : in_a_team ? of_team
                                                  : own,
                                      task, student);
    while (query_next(&query)) {
        Decision decision = decision_in(&query, arena);
        if (decision.kind == DECISION_UNDO ? undo(out, decision.undoes)
                                           : !student || holds_for(&decision, &query, student))
            *VEC_ADD(arena, out) = decision;
    }
    return query_finish(&query, error) &&
           (!student || add_used_deductions(out, arena, store, task, error));
}
