#include "reports/feedback.h"

#include "base/text.h"

#include <string.h>

typedef struct {
    const Terminal *terminal;
    Arena *arena;
    const Result *result;
    const char *indent, *deeper;
    size_t label_width;
    Strings said; // messages and warnings that were shown already
} Page;

static const char *remarks_on(Arena *arena, const RunResult *run) {
    bool is_partial =
        run->earned > 0 && run->verdict != VERDICT_PASSED && run->verdict != VERDICT_TOO_SLOW;
    return arena_format(
        arena, "%s%s%s%s%s",
        is_partial ? arena_format(arena, "  (%s of %s points)", points_text(arena, run->earned),
                                  points_text(arena, run->max_score))
                   : "",
        run->extra ? "  (extra credit)" : "", run->hidden ? "  (hidden)" : "",
        run->emulated ? "  (emulated)" : "", run->shared_gpu ? "  (ranks shared a GPU)" : "");
}

static bool is_news(Page *page, const char *text) {
    if (!text || !text[0] || strings_contain(&page->said, text))
        return false;
    strings_add(page->arena, &page->said, text);
    return true;
}

static void write_heading(const Page *page, const char *label, const RunResult *run) {
    Verdict verdict = run->verdict;
    terminal_write(page->terminal, TONE_PLAIN, page->indent);
    terminal_write_cell(page->terminal, TONE_PLAIN, page->result->task, 0);
    if (label)
        terminal_write_cell(page->terminal, TONE_PLAIN, label, page->label_width);
    terminal_write(page->terminal, tone_of(verdict), verdict_words(verdict));
    fprintf(page->terminal->stream, "%s\n", remarks_on(page->arena, run));
}

// Under a heading that has the verdict, a message need not start by repeating it.
static const char *beyond_the_verdict(Arena *arena, const RunResult *run) {
    const char *message = run->message, *words = verdict_words(run->verdict);
    if (run->withheld && !run->skipped_by_plan)
        return NULL;
    const char *start = arena_format(arena, "%s: ", words);
    return string_starts_with(message, start) ? message + strlen(start) : message;
}

static void write_rank(const Page *page, const RankOutput *rank, size_t number) {
    Arena *arena = page->arena;
    const char *ending =
        rank->signal != RANK_DID_NOT ? arena_format(arena, "signal %d", rank->signal)
        : rank->exit != RANK_DID_NOT ? arena_format(arena, "exit code %d", rank->exit)
                                     : "stopped";
    terminal_write_block(page->terminal, page->deeper,
                         arena_format(arena, "rank %zu: %s", number, ending));
    terminal_write_block(page->terminal, arena_format(arena, "%s  stdout| ", page->deeper),
                         rank->output);
    terminal_write_block(page->terminal, arena_format(arena, "%s  stderr| ", page->deeper),
                         rank->errors);
}

static void write_gpu_profile(const Page *page, const GpuProfile *profile) {
    GpuProfileTable table = gpu_profile_table(page->arena, profile);
    size_t widths[GPU_WORK_COLUMNS] = {0};
    VEC_EACH (row, &table)
        for (size_t i = 0; i < GPU_WORK_COLUMNS; i++) {
            size_t width = terminal_width_of(row->cells[i]);
            widths[i] = width > widths[i] ? width : widths[i];
        }
    VEC_EACH (row, &table) {
        Tone tone = row->is_heading ? TONE_HEADING : TONE_PLAIN;
        size_t last = GPU_WORK_COLUMNS - (row->cells[GPU_WORK_COLUMNS - 1][0] ? 1 : 2);
        terminal_write(page->terminal, TONE_PLAIN, page->deeper);
        for (size_t i = 0; i < last; i++)
            terminal_write_cell(page->terminal, tone, row->cells[i], widths[i]);
        terminal_write(page->terminal, tone, row->cells[last]);
        fputc('\n', page->terminal->stream);
    }
}

static void write_run(Page *page, const RunResult *run) {
    const char *message = beyond_the_verdict(page->arena, run);
    write_heading(page, run->label, run);
    if (is_news(page, message))
        terminal_write_block(page->terminal, page->deeper, message);
    else if (message && message[0])
        terminal_write_block(page->terminal, page->deeper, "as above");
    VEC_EACH (warning, &run->warnings)
        if (is_news(page, *warning))
            terminal_write_block(page->terminal, page->deeper,
                                 arena_format(page->arena, "warning: %s", *warning));
    write_gpu_profile(page, &run->gpu_profile);
    VEC_EACH (rank, &run->by_rank)
        write_rank(page, rank, (size_t)(rank - run->by_rank.items));
}

static void write_runs(const Terminal *terminal, const Result *result, const char *indent,
                       bool passed_too) {
    SCOPED(arena_dispose) Arena arena = {0};
    Page page = {terminal, &arena, result, indent, arena_format(&arena, "%s  ", indent), 0, {0}};
    if (!result->ran) {
        RunResult whole = result_as_run(result);
        write_heading(&page, NULL, &whole);
        terminal_write_block(terminal, page.deeper, result->message);
        return;
    }
    VEC_EACH (run, &result->runs) {
        size_t width = run->left_out ? 0 : terminal_width_of(run->label);
        page.label_width = width > page.label_width ? width : page.label_width;
    }
    VEC_EACH (run, &result->runs)
        if (!run->left_out && (passed_too || run->verdict != VERDICT_PASSED))
            write_run(&page, run);
}

void feedback_write_failures(const Terminal *terminal, const Result *result, const char *indent) {
    write_runs(terminal, result, indent, false);
}

static void describe_line(Buf *out, const ScoreLine *line) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *points = points_text(&arena, line->points);
    if (score_line_has_maximum(line))
        buf_format(out, "%12s  %s",
                   arena_format(&arena, "%s of %s", points, points_text(&arena, line->max_points)),
                   line->text);
    else
        buf_format(out, "%12s  %s: %s",
                   arena_format(&arena, "%s%s", line->points < 0 ? "" : "+", points),
                   score_line_name(line->kind), line->text);
    buf_format(out, "%s\n", line->by ? arena_format(&arena, " (%s)", line->by) : "");
}

void feedback_describe_breakdown(Buf *out, const Grade *grade, bool with_tests) {
    // The tests' sum, and a score that staff set, would give hidden tests' outcomes away.
    VEC_EACH (line, &grade->breakdown) {
        if (with_tests || line->kind == LINE_RUBRIC)
            describe_line(out, line);
        else if (line->kind != LINE_TESTS)
            buf_format(out, "%s: %s\n", score_line_name(line->kind), line->text);
    }
}

static void write_breakdown(const Terminal *terminal, const Grade *grade) {
    SCOPED(buf_dispose) Buf text = {0};
    if (grade->breakdown.count < 2 &&
        (!grade->breakdown.count || grade->breakdown.items[0].kind == LINE_TESTS))
        return;
    feedback_describe_breakdown(&text, grade, true);
    terminal_write_block(terminal, "", buf_text(&text));
}

static void write_score(const Terminal *terminal, const Grade *grade) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *points = arena_format(&arena, "%s of %s", points_text(&arena, grade->earned),
                                      points_text(&arena, grade->max_score));
    size_t unjudged = 0;
    VEC_EACH (run, &grade->tests.runs)
        unjudged += !verdict_is_final(run->verdict);
    write_breakdown(terminal, grade);
    if (grade->excused)
        terminal_write(terminal, TONE_PLAIN, "excused");
    else if (grade->complete)
        terminal_write(terminal, tone_of(grade->tests.verdict),
                       arena_format(&arena, "score: %s", points));
    else if (grade->for_student && grade->kind != GRADE_OF_TRIAL)
        terminal_write(terminal, TONE_PENDING, BEING_CHECKED);
    else if (unjudged)
        terminal_write(terminal, TONE_PENDING,
                       arena_format(&arena, "incomplete: %s points so far, %zu run%s not judged",
                                    points, unjudged, text_plural(unjudged)));
    else
        terminal_write(terminal, TONE_PENDING,
                       arena_format(&arena, "incomplete: %s points so far", points));
    fputs(grade->tests.emulated ? " (CUDA emulated on the CPU)\n" : "\n", terminal->stream);
}

void feedback_describe_comments(Buf *out, const Grade *grade) {
    SCOPED(arena_dispose) Arena arena = {0};
    VEC_EACH (comment, &grade->comments) {
        buf_format(out, "comment on %s%s", comment->place ? comment->place : "the hand-in",
                   comment->is_earlier ? ", in another version" : "");
        if (comment->points > 0 && !comment->is_repeat)
            buf_format(out, " (-%s)", points_text(&arena, comment->points));
        buf_format(out, "%s\n", comment->by ? arena_format(&arena, " (%s)", comment->by) : "");
        if (comment->quote)
            buf_format(out, "  > %s\n", comment->quote);
        text_indent(out, bytes_of(comment->text), "  ");
        buf_end_line(out);
    }
}

static void write_comments(const Terminal *terminal, const Grade *grade) {
    SCOPED(buf_dispose) Buf text = {0};
    if (!grade->comments.count)
        return;
    feedback_describe_comments(&text, grade);
    terminal_write_block(terminal, "", buf_text(&text));
    fputc('\n', terminal->stream);
}

static void write_advice(const Terminal *terminal, const Result *result) {
    SCOPED(arena_dispose) Arena arena = {0};
    SpeedAdvices advice = result_advice(&arena, result);
    if (!advice.count)
        return;
    terminal_write_block(terminal, "", "advice on speed, which costs no points:");
    VEC_EACH (each, &advice)
        terminal_write_block(terminal, "  ", advice_line(&arena, each));
    fputc('\n', terminal->stream);
}

void feedback_write(const Terminal *terminal, const Grade *grade) {
    terminal_write_block(terminal, "", grade->tests.remark);
    write_runs(terminal, &grade->tests, "", true);
    fputc('\n', terminal->stream);
    write_advice(terminal, &grade->tests);
    write_comments(terminal, grade);
    write_score(terminal, grade);
}

void feedback_write_notes(const Terminal *terminal, const Grade *grade) {
    SCOPED(arena_dispose) Arena arena = {0};
    VEC_EACH (note, &grade->notes)
        terminal_write_block(terminal, "", note_line(&arena, note));
    VEC_EACH (hold, &grade->holds)
        if (!grade->for_student)
            terminal_write_block(terminal, "",
                                 arena_format(&arena, "held (%s): %s\n  %s",
                                              hold_kind_name(hold->kind), hold->text,
                                              hold->way_out));
}

static void write_for_student(const Terminal *terminal, const char *title, const Grade *grade) {
    SCOPED(string_dispose)
    char *heading =
        xformat("%s: %s%s%s\n\n", title, grade->id, grade->name[0] ? "  " : "", grade->name);
    terminal_write(terminal, TONE_PLAIN, heading);
    feedback_write(terminal, grade);
    feedback_write_notes(terminal, grade);
}

bool feedback_as_text(Buf *out, const char *title, const StudentView *view, Error *error) {
    SCOPED(string_dispose) char *text = NULL;
    size_t size = 0;
    Terminal terminal = {.stream = open_memstream(&text, &size)};
    if (terminal.stream)
        write_for_student(&terminal, title, &view->grade);
    if (!terminal.stream || fclose(terminal.stream) != 0)
        return fail_errno(error, "cannot write the feedback");
    buf_add(out, (Bytes){text, size});
    return true;
}
