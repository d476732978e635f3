#include "store/query.h"

#include <string.h>

static const char *way_out(int status) {
    switch (status) {
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
        return WAY_OUT_OF_DAMAGE;
    case SQLITE_BUSY:
        return "; another program holds it: close that and try again";
    case SQLITE_READONLY:
    case SQLITE_CANTOPEN:
        return "; check who owns the folder and the file";
    case SQLITE_FULL:
    case SQLITE_IOERR:
        return "; check the free space and your quota, then try again";
    default:
        return "";
    }
}

bool query_fail(Store *store, int status, Error *error) {
    store->damaged = status == SQLITE_CORRUPT || status == SQLITE_NOTADB;
    return fail(error, "%s/state.db: %s%s", store->folder, sqlite3_errmsg(store->database),
                way_out(status));
}

static sqlite3_stmt *take_statement(Store *store, size_t place) {
    sqlite3_stmt *statement = store->statements[place];
    memmove(store->statements + place, store->statements + place + 1,
            (--store->statement_count - place) * sizeof(sqlite3_stmt *));
    return statement;
}

// The one that has gone unused the longest makes room.
static void keep_statement(Store *store, sqlite3_stmt *statement) {
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
    if (store->statement_count == STORE_KEPT_STATEMENTS)
        sqlite3_finalize(take_statement(store, 0));
    store->statements[store->statement_count++] = statement;
}

Query query_start(Store *store, const char *sql) {
    for (size_t place = 0; place < store->statement_count; place++)
        if (string_equal(sqlite3_sql(store->statements[place]), sql))
            return (Query){store, take_statement(store, place), SQLITE_OK, 0};
    Query query = {.store = store};
    query.status = sqlite3_prepare_v2(store->database, sql, -1, &query.statement, NULL);
    return query;
}

Query query_about_student(Store *store, const char *sql, const char *task, const char *student) {
    Query query = query_start(store, sql);
    query_text(&query, task);
    query_text(&query, student);
    return query;
}

void query_text(Query *query, const char *text_or_null) {
    if (query->status == SQLITE_OK)
        query->status =
            sqlite3_bind_text(query->statement, ++query->bound, text_or_null, -1, SQLITE_STATIC);
}

void query_integer(Query *query, int64_t value) {
    if (query->status == SQLITE_OK)
        query->status = sqlite3_bind_int64(query->statement, ++query->bound, value);
}

void query_number(Query *query, double value) {
    if (query->status == SQLITE_OK)
        query->status = sqlite3_bind_double(query->statement, ++query->bound, value);
}

void query_blob(Query *query, Bytes bytes) {
    if (query->status == SQLITE_OK)
        query->status = sqlite3_bind_blob64(query->statement, ++query->bound, bytes.data,
                                            bytes.size, SQLITE_STATIC);
}

void query_json(Query *query, const json_t *value) {
    SCOPED(buf_dispose) Buf text = {0};
    json_write(&text, value, JSON_COMPACT);
    if (query->status == SQLITE_OK)
        query->status = sqlite3_bind_text(query->statement, ++query->bound, buf_text(&text), -1,
                                          SQLITE_TRANSIENT);
}

bool query_next(Query *query) {
    if (query->status == SQLITE_OK || query->status == SQLITE_ROW)
        query->status = sqlite3_step(query->statement);
    return query->status == SQLITE_ROW;
}

Bytes query_get_bytes(Query *query, int column) {
    const char *data = sqlite3_column_blob(query->statement, column);
    return (Bytes){data ? data : "", (size_t)sqlite3_column_bytes(query->statement, column)};
}

const char *query_get_text(Query *query, Arena *arena, int column) {
    if (sqlite3_column_type(query->statement, column) == SQLITE_NULL)
        return NULL;
    Bytes text = query_get_bytes(query, column);
    return arena_copy(arena, text.data, text.size);
}

json_t *query_get_json(Query *query, int column) {
    Bytes text = query_get_bytes(query, column);
    return json_loadb(text.data, text.size, 0, NULL);
}

int64_t query_get_integer(Query *query, int column) {
    return sqlite3_column_int64(query->statement, column);
}

double query_get_number(Query *query, int column) {
    return sqlite3_column_double(query->statement, column);
}

bool query_finish(Query *query, Error *error) {
    if (query->status == SQLITE_OK)
        query_next(query);
    bool done = query->status == SQLITE_DONE || query->status == SQLITE_ROW ||
                query_fail(query->store, query->status, error);
    if (query->statement)
        keep_statement(query->store, query->statement);
    return done;
}

bool query_run_script(Store *store, const char *sql, Error *error) {
    int status = sqlite3_exec(store->database, sql, NULL, NULL, NULL);
    return status == SQLITE_OK || query_fail(store, status, error);
}
