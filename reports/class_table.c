#include "reports/class_table.h"

#include "base/text.h"

#include <string.h>

enum { ID_WIDTH = 24, NAME_WIDTH = 28, NOTE_WIDTH = 72, VERDICT_COLUMN = 3, LISTED = 5 };

static const char *note_on(Arena *arena, const Grade *grade) {
    const struct {
        bool holds;
        const char *badge;
    } flags[] = {{grade->late, "late"},
                 {grade->late_uncertain, "uncertain"},

                 {notes_have(&grade->notes, NOTE_OTHER_FILES_LATE), "other files late"},
                 {grade->receipt.fixed_snapshot != NULL, "fixed"},

                 {notes_have(&grade->notes, NOTE_ANSWER_GONE), "earlier work"},
                 {notes_have(&grade->notes, NOTE_CHANGED_AFTER_CLOSING), "closed"},
                 {grade->tests.emulated, "emulated"}};
    SCOPED(buf_dispose) Buf note = {0};

    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (flags[i].holds)
            buf_format(&note, "[%s] ", flags[i].badge);
    // The verdict says the one, and "uncertain" the other.
    for (HoldKind kind = 0; kind < HOLD_KIND_COUNT; kind++)
        if (kind != HOLD_UNJUDGED && kind != HOLD_LATENESS && holds_find(&grade->holds, kind))
            buf_format(&note, "[%s] ", hold_kind_name(kind));
    buf_format(&note, "%s", grade->tests.message);
    Bytes text = bytes_trim(buf_bytes(&note));
    SCOPED(arena_dispose) Arena scratch = {0};
    return terminal_fit(arena, arena_copy(&scratch, text.data, text.size), NOTE_WIDTH);
}

static void keep_notes(Arena *arena, Strings *kept, const Grade *grade, NoteKind kind) {
    VEC_EACH (note, &grade->notes)
        if (kept->count < LISTED && note->kind == kind)
            *VEC_ADD(arena, kept) = arena_format(arena, "%s: %s", grade->id, note->text);
}

void class_table_add(ClassTable *table, const Grade *grade) {
    Arena *arena = table->arena;
    Verdict verdict = grade->tests.verdict;
    bool excused = grade->excused;
    const char *score = excused ? "excused" : score_text(arena, grade);
    *VEC_ADD(arena, &table->rows) = (ClassRow){verdict,
                                               {terminal_fit(arena, grade->id, ID_WIDTH),
                                                terminal_fit(arena, grade->name, NAME_WIDTH), score,
                                                verdict_words(verdict), note_on(arena, grade)}};
    table->excused += excused;
    if (excused)
        return;
    table->verdicts[verdict]++;
    table->late_by_sight +=
        grade->late && grade->receipt.dated && grade->receipt.dated_by == DATED_BY_SIGHT;
    table->fix_lapsed += notes_have(&grade->notes, NOTE_FIX_LAPSED);
    table->total += grade->complete ? grade->earned : 0;
    table->max_score = grade->max_score;
    table->late += grade->late;
    table->answer_gone += notes_have(&grade->notes, NOTE_ANSWER_GONE);
    keep_notes(arena, &table->late_notes, grade, NOTE_LATE);
    table->changed_after_closing += notes_have(&grade->notes, NOTE_CHANGED_AFTER_CLOSING);
    table->holds.arena = arena;
    hold_tally_add(&table->holds, grade);
}

static void write_row(const Terminal *terminal, const ClassRow *row, const size_t *widths,
                      bool heading) {
    SCOPED(arena_dispose) Arena arena = {0};
    size_t last = row->cells[CLASS_TABLE_COLUMNS - 1][0] ? CLASS_TABLE_COLUMNS - 1 : VERDICT_COLUMN;
    for (size_t i = 0; i <= last; i++) {
        Tone tone = heading               ? TONE_HEADING
                    : i == VERDICT_COLUMN ? tone_of(row->verdict)
                                          : TONE_PLAIN;
        if (i < last)
            terminal_write_cell(terminal, tone, row->cells[i], widths[i]);
        else
            terminal_write(terminal, tone,
                           i == VERDICT_COLUMN ? row->cells[i]
                                               : terminal_fit(&arena, row->cells[i], widths[i]));
    }
    fputc('\n', terminal->stream);
}

static void widen(size_t *widths, const ClassRow *row) {
    for (size_t i = 0; i < CLASS_TABLE_COLUMNS; i++)
        if (terminal_width_of(row->cells[i]) > widths[i])
            widths[i] = terminal_width_of(row->cells[i]);
}

// Rows that wrap are hard to read, so the notes give way.
static void fit_notes(size_t *widths, size_t columns) {
    enum { NARROWEST = 16 };
    size_t used = 0, *note = &widths[CLASS_TABLE_COLUMNS - 1];
    for (size_t i = 0; i + 1 < CLASS_TABLE_COLUMNS; i++)
        used += widths[i] + 2;
    if (columns && used + *note > columns)
        *note = columns > used + NARROWEST ? columns - used : NARROWEST;
}

static void write_summary(const Terminal *terminal, const ClassTable *table) {
    size_t count = table->rows.count, scored = count - table->holds.students - table->excused;
    const char *separator = ": ";
    fprintf(terminal->stream, "%zu student%s", count, text_plural(count));
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        if (table->verdicts[verdict]) {
            fprintf(terminal->stream, "%s%zu %s", separator, table->verdicts[verdict],
                    verdict_words((Verdict)verdict));
            separator = ", ";
        }
    }
    if (table->excused)
        fprintf(terminal->stream, "%s%zu excused", separator, table->excused);
    if (scored)
        fprintf(terminal->stream, "; mean %.2f of %g", table->total / (double)scored,
                table->max_score);
    if (scored && scored + table->excused < count)
        fprintf(terminal->stream, " among the %zu with a score", scored);
    if (table->late)
        fprintf(terminal->stream, "; %zu late", table->late);
    fputc('\n', terminal->stream);
}

static void alert(const Terminal *terminal, size_t count, const char *text) {
    SCOPED(string_dispose)
    char *line = xformat("\n%zu student%s: %s\n", count, text_plural(count), text);
    if (count)
        terminal_write(terminal, TONE_PENDING, line);
}

static void write_samples(const Terminal *terminal, const Strings *notes, size_t count) {
    VEC_EACH (note, notes)
        terminal_write_block(terminal, "  ", *note);
    if (count > notes->count)
        fprintf(terminal->stream, "  and %zu more\n", count - notes->count);
}

static void write_alerts(const Terminal *terminal, const ClassTable *table, const char *task) {
    alert(terminal, table->late, "late.");
    write_samples(terminal, &table->late_notes, table->late);
    alert(terminal, table->fix_lapsed,
          "other work came after staff's fix, which no longer counts.");
    alert(terminal, table->answer_gone, "the answer is gone, so their earlier work was graded.");
    alert(terminal, table->changed_after_closing,
          "changes first seen after the task closed were not graded. To count them, "
          "move \"closes\" in course.yaml, or use `pargrade redate` or `extend` for one student.");
    hold_tally_write(terminal, &table->holds, task);
}

void class_table_write_summary(const Terminal *terminal, const ClassTable *table,
                               const char *task) {
    write_summary(terminal, table);
    write_alerts(terminal, table, task);
}

void class_table_write(const Terminal *terminal, const ClassTable *table, const char *task) {
    const ClassRow heading = {VERDICT_PASSED, {"id", "name", "score", "verdict", "note"}};
    size_t widths[CLASS_TABLE_COLUMNS] = {0};
    widen(widths, &heading);
    VEC_EACH (row, &table->rows)
        widen(widths, row);
    fit_notes(widths, terminal->columns);
    write_row(terminal, &heading, widths, true);
    VEC_EACH (row, &table->rows)
        write_row(terminal, row, widths, false);
    fputc('\n', terminal->stream);
    class_table_write_summary(terminal, table, task);
}
