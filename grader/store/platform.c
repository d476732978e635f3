#include "store/platform.h"

#include "store/query.h"

#define ACCOUNTS                                                                                   \
    "SELECT user, role, id, name, email, sections, listed, "                                       \
    "EXISTS (SELECT 1 FROM students WHERE task IN "                                                \
    "(SELECT name FROM tasks) AND students.id = platform_accounts.id) FROM platform_accounts "

static PlatformAccount account_in(Query *query, Arena *arena) {
    return (PlatformAccount){query_get_text(query, arena, 0),
                             {(PersonRole)query_get_integer(query, 1),
                              query_get_text(query, arena, 2), query_get_text(query, arena, 3)},
                             query_get_text(query, arena, 4),
                             query_get_text(query, arena, 5),
                             query_get_integer(query, 6),
                             query_get_integer(query, 7)};
}

bool platform_accounts(PlatformAccounts *out, Arena *arena, Store *store, Error *error) {
    Query query = query_start(store, ACCOUNTS "ORDER BY name, id");
    *out = (PlatformAccounts){0};
    while (query_next(&query))
        *VEC_ADD(arena, out) = account_in(&query, arena);
    return query_finish(&query, error);
}

static bool find_account(PlatformAccount *out, Arena *arena, Query query, const char *key,
                         Error *error) {
    query_text(&query, key);
    *out = query_next(&query) ? account_in(&query, arena) : (PlatformAccount){0};
    return query_finish(&query, error);
}

bool platform_account_of_user(PlatformAccount *out, Arena *arena, Store *store, const char *user,
                              Error *error) {
    return find_account(out, arena, query_start(store, ACCOUNTS "WHERE user = ?"), user, error);
}

bool platform_account_with_id(PlatformAccount *out, Arena *arena, Store *store, const char *id,
                              Error *error) {
    return find_account(out, arena, query_start(store, ACCOUNTS "WHERE id = ?"), id, error);
}

bool platform_put_account(Store *store, const PlatformAccount *account, Error *error) {
    Query query =
        query_start(store, "INSERT OR REPLACE INTO platform_accounts VALUES (?, ?, ?, ?, ?, ?, ?)");
    query_text(&query, account->user);
    query_integer(&query, account->person.role);
    query_text(&query, account->person.id);
    query_text(&query, account->person.name);
    query_text(&query, account->email);
    query_integer(&query, account->was_listed);
    query_text(&query, account->sections);
    return query_finish(&query, error);
}

bool platform_columns(PlatformColumns *out, Arena *arena, Store *store, Error *error) {
    Query query = query_start(store, "SELECT path, url, task FROM platform_columns ORDER BY path");
    *out = (PlatformColumns){0};
    while (query_next(&query))
        *VEC_ADD(arena, out) =
            (PlatformColumn){query_get_text(&query, arena, 0), query_get_text(&query, arena, 1),
                             query_get_text(&query, arena, 2)};
    return query_finish(&query, error);
}

bool platform_put_column(Store *store, const PlatformColumn *column, Error *error) {
    Query query = query_start(store, "INSERT OR REPLACE INTO platform_columns VALUES (?, ?, ?)");
    query_text(&query, column->path);
    query_text(&query, column->url);
    query_text(&query, column->task);
    return query_finish(&query, error);
}

bool platform_remove_column(Store *store, const char *path, Error *error) {
    Query query = query_start(store, "DELETE FROM platform_columns WHERE path = ?");
    query_text(&query, path);
    return query_finish(&query, error);
}

bool platform_delivery(Delivery *out, Arena *arena, Store *store, const char *column,
                       const char *user, Error *error) {
    Query query = query_start(store, "SELECT state, score, maximum, time, failures, next_try, "
                                     "trouble FROM platform_outbox WHERE path = ? AND user = ?");
    query_text(&query, column);
    query_text(&query, user);
    *out = (Delivery){0};
    if (query_next(&query))
        *out = (Delivery){(DeliveryState)query_get_integer(&query, 0),
                          query_get_number(&query, 1),
                          query_get_number(&query, 2),
                          query_get_integer(&query, 3),
                          query_get_integer(&query, 4),
                          query_get_integer(&query, 5),
                          query_get_text(&query, arena, 6)};
    return query_finish(&query, error);
}

bool platform_put_delivery(Store *store, const char *column, const char *user,
                           const Delivery *delivery, Error *error) {
    Query query = query_start(
        store, "INSERT OR REPLACE INTO platform_outbox VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
    query_text(&query, column);
    query_text(&query, user);
    query_integer(&query, delivery->state);
    query_number(&query, delivery->score);
    query_number(&query, delivery->maximum);
    query_integer(&query, delivery->time);
    query_integer(&query, delivery->failures);
    query_integer(&query, delivery->next_try);
    query_text(&query, delivery->trouble);
    return query_finish(&query, error);
}

bool platform_hasten(Store *store, Error *error) {
    return query_run_script(store, "UPDATE platform_outbox SET next_try = 0 WHERE next_try", error);
}

bool platform_forget_all(Store *store, Error *error) {
    return query_run_script(store,
                            "DELETE FROM platform_accounts; DELETE FROM platform_columns;"
                            "DELETE FROM platform_outbox",
                            error);
}

bool platform_store_version(int64_t *out, Store *store, Error *error) {
    Query query = query_start(store, "PRAGMA data_version");
    *out = query_next(&query) ? query_get_integer(&query, 0) : 0;
    return query_finish(&query, error);
}
