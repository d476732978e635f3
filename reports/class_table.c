#include "reports/class_table.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum {
    ID_WIDTH = 24,
    NAME_WIDTH = 28,
    NOTE_WIDTH = 72,
    VERDICT_COLUMN = 3,
    LISTED = 5,
    SUSPICIOUS_FAILURES = 2
};

static const char *why_incomplete(const Grade *grade) {
    const RunResult *unjudged = result_unjudged_run(&grade->tests);
    if (grade->tests.complete)
        return "the rubric is not fully marked; see `pargrade mark --help`";
    return grade->tests.ran && unjudged ? unjudged->message : grade->tests.message;
}

static void count_cause(Arena *arena, Causes *causes, const char *text) {
    VEC_EACH (cause, causes) {
        if (string_equal(cause->text, text)) {
            cause->count++;
            return;
        }
    }
    if (causes->count < LISTED)
        *VEC_ADD(arena, causes) = (Cause){arena_strdup(arena, text), 1};
}

static const char *note_on(Arena *arena, const Grade *grade) {
    const struct {
        bool holds;
        const char *badge;
    } flags[] = {{grade->late, "late"},
                 {grade->late_uncertain, "uncertain"},
                 {grade->unmarked.count > 0, "unmarked"},
                 {notes_have(&grade->notes, NOTE_OTHER_FILES_LATE), "other files late"},
                 {grade->receipt.fixed_snapshot != NULL, "fixed"},
                 {grade->stale, "stale"},
                 {notes_have(&grade->notes, NOTE_ANSWER_GONE), "earlier work"},
                 {notes_have(&grade->notes, NOTE_CHANGED_AFTER_CLOSING), "closed"},
                 {grade->tests.emulated, "emulated"}};
    SCOPED(buf_dispose) Buf note = {0};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (flags[i].holds)
            buf_format(&note, "[%s] ", flags[i].badge);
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

static void count_failures(ClassTable *table, const Grade *grade) {
    if (!grade->tests.complete || grade->tests.verdict == VERDICT_MISSING)
        return;

    table->handed_in++;
    for (size_t index = 0; index < grade->tests.runs.count; index++) {
        const RunResult *run = &grade->tests.runs.items[index];
        if (index == table->failures_by_run.count)
            VEC_ADD(table->arena, &table->failures_by_run)->text =
                terminal_fit(table->arena, run->label, NOTE_WIDTH);
        table->failures_by_run.items[index].count += run->verdict != VERDICT_PASSED;
    }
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
    table->uncertain += grade->late_uncertain;
    table->provisional += grade->provisional;
    table->fix_lapsed += notes_have(&grade->notes, NOTE_FIX_LAPSED);
    keep_notes(arena, &table->uncertain_notes, grade, NOTE_UNCERTAIN);
    count_failures(table, grade);
    table->outdated += grade->outdated;
    table->total += grade->complete ? grade->earned : 0;
    table->max_score = grade->max_score;
    table->late += grade->late;
    table->stale += grade->stale;
    table->answer_gone += notes_have(&grade->notes, NOTE_ANSWER_GONE);
    keep_notes(arena, &table->late_notes, grade, NOTE_LATE);
    keep_notes(arena, &table->stale_notes, grade, NOTE_STALE);
    table->changed_after_closing += notes_have(&grade->notes, NOTE_CHANGED_AFTER_CLOSING);
    if (grade->tests.ambiguous)
        strings_add(arena, &table->ambiguous, grade->id);
    if (!grade->complete) {
        table->incomplete++;
        count_cause(arena, &table->causes, why_incomplete(grade));
    }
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
    size_t count = table->rows.count, scored = count - table->incomplete - table->excused;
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

// The line is there to be pasted into a shell, and an id is any text.
static const char *as_shell_word(Arena *arena, const char *text) {
    Buf word = {0};
    bool plain = true;
    for (const char *at = text; *at; at++) {
        plain = plain && (isalnum((unsigned char)*at) || strchr("._-@", *at));
        buf_add_text(&word, *at == '\'' ? "'\\''" : (char[]){*at, '\0'});
    }
    const char *inner = buf_finish(&word, arena), *quote = plain ? "" : "'";
    return arena_format(arena, "%s%s%s%s", text[0] == '-' ? "-- " : "", quote, inner, quote);
}

static void write_samples(const Terminal *terminal, const Strings *notes, size_t count) {
    VEC_EACH (note, notes)
        terminal_write_block(terminal, "  ", *note);
    if (count > notes->count)
        fprintf(terminal->stream, "  and %zu more\n", count - notes->count);
}

// A wrong table or a slip in the foot looks like this, and no control can tell.
static void write_common_failure(const Terminal *terminal, const ClassTable *table,
                                 const char *task) {
    VEC_EACH (run, &table->failures_by_run) {
        if (run->count < table->handed_in || run->count < SUSPICIOUS_FAILURES)
            continue;
        SCOPED(string_dispose)
        char *text = xformat("all who handed in fail \"%s\". If the task is at fault, `pargrade "
                             "verify %s` shows it.",
                             run->text, task);
        alert(terminal, run->count, text);
        return;
    }
}

static void write_alerts(const Terminal *terminal, const ClassTable *table, const char *task) {
    SCOPED(arena_dispose) Arena arena = {0};
    alert(terminal, table->incomplete,
          "no score yet, which is not a zero. Mend the cause and grade again.");
    VEC_EACH (cause, &table->causes)
        terminal_write_block(terminal, "  ",
                             arena_format(&arena, "%zu x %s", cause->count, cause->text));
    write_common_failure(terminal, table, task);
    alert(terminal, table->outdated, "the result may be out of date. Grade again.");
    alert(terminal, table->late, "late.");
    write_samples(terminal, &table->late_notes, table->late);
    alert(terminal, table->uncertain,
          "it is not known when the work came. `pargrade redate` settles it.");
    write_samples(terminal, &table->uncertain_notes, table->uncertain);
    alert(terminal, table->fix_lapsed,
          "other work came after staff's fix, which no longer counts.");
    alert(terminal, table->stale, "the fetch failed, so the stored snapshot was graded.");
    write_samples(terminal, &table->stale_notes, table->stale);
    alert(terminal, table->answer_gone, "the answer is gone, so their earlier work was graded.");
    alert(terminal, table->changed_after_closing,
          "changes first seen after the task closed were not graded. If they were made in time, "
          "move \"closes\" in course.yaml, or use `pargrade redate` or `extend` for one student.");
    alert(terminal, table->ambiguous.count,
          "several files could be the answer. List them, then choose:");
    for (size_t i = 0; i < table->ambiguous.count && i < LISTED; i++)
        terminal_write_block(terminal, "  ",
                             arena_format(&arena, "pargrade pick %s %s", task,
                                          as_shell_word(&arena, table->ambiguous.items[i])));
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
