// One SQL statement with its parameters. Private to this folder.
#ifndef STORE_QUERY_H
#define STORE_QUERY_H

#include "model/codec.h"
#include "store/store.h"

#include <sqlite3.h>

#define WAY_OUT_OF_DAMAGE                                                                          \
    "; restore it from a backup, or move the whole folder away to start with no history"
#define LAST_OF_STUDENT " WHERE task = ?1 AND student = ?2 ORDER BY number DESC LIMIT 1"

// The first failure sticks, and query_finish reports it.
typedef struct {
    Store *store;
    sqlite3_stmt *statement;
    int status, bound;
} Query;

Query query_start(Store *store, const char *sql);
// With the task and the student bound as the first two parameters.
Query query_about_student(Store *store, const char *sql, const char *task, const char *student);
// These bind the next parameter. What they are given must last until the query is finished.
void query_text(Query *query, const char *text_or_null);
void query_integer(Query *query, int64_t value);
void query_number(Query *query, double value);
void query_blob(Query *query, Bytes bytes);
void query_json(Query *query, const json_t *value);

// True while there is another row.
bool query_next(Query *query);
// NULL for SQL's NULL.
const char *query_get_text(Query *query, Arena *arena, int column);
int64_t query_get_integer(Query *query, int column);
double query_get_number(Query *query, int column);
// NULL if it is none, or damaged.
json_t *query_get_json(Query *query, int column);
const GradedWork *query_get_work(Query *query, Arena *arena, int column);
// Holds until the next row.
Bytes query_get_bytes(Query *query, int column);

// Runs the statement if that has not begun, and releases it.
bool query_finish(Query *query, Error *error);
bool query_run_script(Store *store, const char *sql, Error *error);
// The error for an SQLite status.
bool query_fail(Store *store, int status, Error *error);

bool schema_bring_up_to_date(Store *store, Error *error);
// The SQL functions that its steps call.
void migration_add_functions(Store *store);

#endif
