#include "reports/class_table.h"

#include "base/text.h"
#include "judge/result.h"

enum { ID_WIDTH = 24, NAME_WIDTH = 28, NOTE_WIDTH = 72, VERDICT_COLUMN = 3, LISTED = 5 };

void class_table_dispose(ClassTable *table) {
    arena_dispose(&table->arena);
}

static const char *why_open(const json_t *result) {
    size_t index;
    const json_t *run;
    json_array_foreach (json_object_get(result, "runs"), index, run)
        if (json_get_bool(result, "ran") && !verdict_is_final(result_verdict(run)))
            return json_get_text(run, "message");
    return json_get_text(result, "message");
}

static void count_cause(ClassTable *table, const char *text) {
    VEC_EACH (cause, &table->causes) {
        if (string_equal(cause->text, text)) {
            cause->count++;
            return;
        }
    }
    if (table->causes.count < LISTED)
        *VEC_ADD(&table->arena, &table->causes) = (OpenCause){arena_strdup(&table->arena, text), 1};
}

static const char *note_on(Arena *arena, const json_t *result) {
    SCOPED(string_dispose)
    char *note = xformat("%s%s%s%s", json_get_bool(result, "late") ? "[late] " : "",
                         json_get_bool(result, "stale") ? "[stale] " : "",
                         json_get_bool(result, "emulated") ? "[emulated] " : "",
                         json_get_text(result, "message"));
    return terminal_fit(arena, note, NOTE_WIDTH);
}

void class_table_add(ClassTable *table, const json_t *result) {
    Arena *arena = &table->arena;
    Verdict verdict = result_verdict(result);
    const char *score = arena_format(arena, "%s/%s", points_text(arena, result, "score"),
                                     points_text(arena, result, "max_score"));
    *VEC_ADD(arena, &table->rows) =
        (ClassRow){verdict,
                   {terminal_fit(arena, json_get_text(result, "id"), ID_WIDTH),
                    terminal_fit(arena, json_get_text(result, "name"), NAME_WIDTH), score,
                    verdict_words(verdict), note_on(arena, result)}};
    table->verdicts[verdict]++;
    table->total += json_get_number(result, "score");
    table->max_score = json_get_number(result, "max_score");
    table->late += json_get_bool(result, "late");
    table->stale += json_get_bool(result, "stale");
    table->changed_after_closing += json_get_bool(result, "changed_after_closing");
    if (json_get_bool(result, "ambiguous"))
        strings_add(arena, &table->ambiguous, json_get_text(result, "id"));
    if (!result_is_complete(result)) {
        table->open++;
        count_cause(table, why_open(result));
    }
}

static void write_row(const Terminal *terminal, const ClassRow *row, const size_t *widths,
                      bool heading) {
    size_t last = row->cells[CLASS_TABLE_COLUMNS - 1][0] ? CLASS_TABLE_COLUMNS - 1 : VERDICT_COLUMN;
    for (size_t i = 0; i <= last; i++) {
        Tone tone = heading               ? TONE_HEADING
                    : i == VERDICT_COLUMN ? tone_of(row->verdict)
                                          : TONE_PLAIN;
        if (i < last)
            terminal_write_cell(terminal, tone, row->cells[i], widths[i]);
        else
            terminal_write(terminal, tone, row->cells[i]);
    }
    fputc('\n', terminal->stream);
}

static void widen(size_t *widths, const ClassRow *row) {
    for (size_t i = 0; i < CLASS_TABLE_COLUMNS; i++)
        if (terminal_width_of(row->cells[i]) > widths[i])
            widths[i] = terminal_width_of(row->cells[i]);
}

static void write_summary(const Terminal *terminal, const ClassTable *table) {
    size_t count = table->rows.count, scored = count - table->open;
    const char *separator = ": ";
    fprintf(terminal->stream, "\n%zu student%s", count, text_plural(count));
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        if (table->verdicts[verdict]) {
            fprintf(terminal->stream, "%s%zu %s", separator, table->verdicts[verdict],
                    verdict_words((Verdict)verdict));
            separator = ", ";
        }
    }
    if (scored)
        fprintf(terminal->stream, "; mean %.2f of %g", table->total / (double)scored,
                table->max_score);
    if (table->late)
        fprintf(terminal->stream, "; %zu late", table->late);
    fputc('\n', terminal->stream);
}

static void alert(const Terminal *terminal, size_t count, const char *text) {
    SCOPED(string_dispose)
    char *line = xformat("\n%zu student%s: %s\n", count, text_plural(count), text);
    if (count)
        terminal_write(terminal, TONE_OPEN, line);
}

static void write_alerts(const Terminal *terminal, const ClassTable *table, const char *task) {
    SCOPED(arena_dispose) Arena arena = {0};
    alert(terminal, table->open,
          "no score yet, which is not a zero. Mend the cause and grade again.");
    VEC_EACH (cause, &table->causes)
        terminal_write_block(terminal, "  ",
                             arena_format(&arena, "%zu x %s", cause->count, cause->text));
    alert(terminal, table->stale, "the fetch failed, so the stored snapshot was graded.");
    alert(terminal, table->changed_after_closing,
          "changes first seen after the task closed were not graded. If they were made in time, "
          "move \"closes\" in course.yaml.");
    alert(terminal, table->ambiguous.count,
          "several files could be the answer. List them, then choose:");
    for (size_t i = 0; i < table->ambiguous.count && i < LISTED; i++)
        terminal_write_block(
            terminal, "  ",
            arena_format(&arena, "pargrade pick %s %s", task, table->ambiguous.items[i]));
}

void class_table_write(const Terminal *terminal, const ClassTable *table, const char *task) {
    const ClassRow heading = {VERDICT_PASSED, {"id", "name", "score", "verdict", "note"}};
    size_t widths[CLASS_TABLE_COLUMNS] = {0};
    widen(widths, &heading);
    VEC_EACH (row, &table->rows)
        widen(widths, row);
    write_row(terminal, &heading, widths, true);
    VEC_EACH (row, &table->rows)
        write_row(terminal, row, widths, false);
    write_summary(terminal, table);
    write_alerts(terminal, table, task);
}
