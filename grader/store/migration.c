// What SQL alone cannot do to bring old results up to date. A released step never changes, so
// these work on the JSON itself and not through the model.
#include "store/query.h"

#include <string.h>

// Format 1 kept no attempts. One without a date is never charged for lateness.
static void add_attempt(json_t *result) {
    bool absent = string_equal(json_get_text(result, "verdict"), "missing") &&
                  !json_get_bool(result, "ambiguous");
    json_object_set_new(result, "entries",
                        json_pack("{sisisis[[iiiifbbi]]}", "chosen", 0, "closes", 0, "choices", 0,
                                  "list", 0, 0, 0, 0, json_get_number(result, "earned"),
                                  !json_get_bool(result, "complete"), absent, 0));
}

// Up to format 3, only its message told that a run was skipped for what its program did.
static void tag_skipped_run(json_t *run) {
    const char *message = json_get_text(run, "message");
    if (string_equal(json_get_text(run, "verdict"), "skipped") && message &&
        !strstr(message, "CUDA on the CPU does not support ") &&
        !strstr(message, "with CUDA on the CPU, device memory counts too") &&
        !strstr(message, "further ranks with MPI_Comm_spawn"))
        json_put_bool(run, "skipped_by_plan", true);
}

// Up to format 3, a student's wording of this note was cut out of the staff's.
static void add_student_note(json_t *result, size_t index, const char *note) {
    const char *cause =
        note && string_starts_with(note, "stale: ") ? strstr(note, ", because") : NULL;
    if (!cause)
        return;
    note += strlen("stale: ");
    SCOPED(string_dispose)
    char *text = xformat("%.*s, because the last fetch failed", (int)(cause - note), note);
    json_array_append_new(json_put_array(result, "student_notes"),
                          json_pack("[is]", (int)index, text));
}

static void bring_to_format_4(json_t *result) {
    size_t index;
    json_t *item;
    if (!json_object_get(result, "entries"))
        add_attempt(result);
    json_array_foreach (json_object_get(result, "runs"), index, item)
        tag_skipped_run(item);
    json_array_foreach (json_object_get(result, "notes"), index, item)
        add_student_note(result, index, json_string_value(item));
}

static void give_json(sqlite3_context *call, const json_t *value) {
    SCOPED(buf_dispose) Buf text = {0};
    json_write(&text, value, JSON_COMPACT);
    sqlite3_result_text(call, buf_text(&text), -1, SQLITE_TRANSIENT);
}

static json_t *json_in(sqlite3_value *value) {
    return json_loads((const char *)sqlite3_value_text(value), 0, NULL);
}

// What cannot be read stays as it is.
static void result_in_format_4(sqlite3_context *call, int count, sqlite3_value **arguments) {
    (void)count;
    SCOPED(json_dispose) json_t *result = json_in(arguments[0]);
    if (!json_is_object(result)) {
        sqlite3_result_value(call, arguments[0]);
        return;
    }
    bring_to_format_4(result);
    give_json(call, result);
}

static void summary_of(sqlite3_context *call, int count, sqlite3_value **arguments) {
    (void)count;
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(json_dispose) json_t *result = json_in(arguments[0]);
    const GradedWork *work = graded_work_from_json(&arena, result);
    SCOPED(json_dispose) json_t *summary = work ? graded_work_to_summary(work) : NULL;
    if (summary)
        give_json(call, summary);
}

void migration_add_functions(Store *store) {
    sqlite3_create_function(store->database, "result_in_format_4", 1, SQLITE_UTF8, NULL,
                            result_in_format_4, NULL, NULL);
    sqlite3_create_function(store->database, "summary_of", 1, SQLITE_UTF8, NULL, summary_of, NULL,
                            NULL);
}
