#include "reports/export.h"

#include "reports/terminal.h"

#include <csv.h>
#include <string.h>

static const char *const columns[] = {
    "id",      "name",  "score",      "max_score", "verdict",       "complete",
    "late",    "stale", "emulated",   "commit",    "first_seen",    "message",
    "excused", "team",  "test_score", "late_days", "late_uncertain"};

// A spreadsheet would run text that starts like a formula; an apostrophe keeps it text.
void export_csv_text(FILE *out, const char *text) {
    SCOPED(buf_dispose) Buf cell = {0};
    char first = text[strspn(text, " ")];
    if (first && strchr("=+-@\t\r", first))
        buf_add_char(&cell, '\'');
    buf_add(&cell, (Bytes){text, strcspn(text, "\n")});
    if (strpbrk(buf_text(&cell), ",;\"\t\r"))
        csv_fwrite(out, cell.data, cell.size);
    else
        fputs(buf_text(&cell), out);
}

static void begin(FILE *out, const char *task) {
    (void)task;
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        fprintf(out, "%s%c", columns[i], i + 1 < COUNT_OF(columns) ? ',' : '\n');
}

static void add(FILE *out, const json_t *result, size_t index) {
    (void)index;
    SCOPED(arena_dispose) Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        const json_t *value = json_object_get(result, columns[i]);
        if (json_is_string(value))
            export_csv_text(out, json_string_value(value));
        else if (json_is_number(value))
            fputs(points_text(&arena, result, columns[i]), out);
        else if (json_is_boolean(value))
            fputs(json_is_true(value) ? "true" : "false", out);
        fputc(i + 1 < COUNT_OF(columns) ? ',' : '\n', out);
    }
}

const ExportFormat export_csv = {.name = "csv", .begin = begin, .add = add};
