#include "reports/feedback.h"

#include "base/text.h"
#include "judge/result.h"

#include <string.h>

typedef struct {
    const Terminal *terminal;
    Arena *arena;
    const json_t *result;
    const char *indent, *deeper;
    size_t label_width;
    Strings said; // messages and warnings that were shown already
} Page;

static const char *remarks_on(Arena *arena, const json_t *run) {
    return arena_format(arena, "%s%s%s", json_get_bool(run, "hidden") ? "  (hidden)" : "",
                        json_get_bool(run, "emulated") ? "  (emulated)" : "",
                        json_get_bool(run, "shared_gpu") ? "  (ranks shared a GPU)" : "");
}

static bool is_news(Page *page, const char *text) {
    if (!text || !text[0] || strings_contain(&page->said, text))
        return false;
    strings_add(page->arena, &page->said, text);
    return true;
}

static void write_heading(const Page *page, const char *label, const json_t *ruled) {
    Verdict verdict = result_verdict(ruled);
    terminal_write(page->terminal, TONE_PLAIN, page->indent);
    terminal_write_cell(page->terminal, TONE_PLAIN, json_get_text(page->result, "task"), 0);
    if (label)
        terminal_write_cell(page->terminal, TONE_PLAIN, label, page->label_width);
    terminal_write(page->terminal, tone_of(verdict), verdict_words(verdict));
    fprintf(page->terminal->stream, "%s\n", remarks_on(page->arena, ruled));
}

// Under a heading that has the verdict, a message need not start by repeating it.
static const char *beyond_the_verdict(Arena *arena, const json_t *run) {
    const char *message = json_get_text(run, "message"),
               *words = verdict_words(result_verdict(run));
    if (string_equal(message, arena_format(arena, "%s in a hidden test", words)))
        return NULL;
    const char *start = arena_format(arena, "%s: ", words);
    return message && string_starts_with(message, start) ? message + strlen(start) : message;
}

static void write_rank(const Page *page, const json_t *rank) {
    static const char *const streams[] = {"stdout", "stderr"};
    Arena *arena = page->arena;
    bool signalled = json_is_integer(json_object_get(rank, "signal"));
    const char *ending =
        signalled || json_is_integer(json_object_get(rank, "exit"))
            ? arena_format(arena, "%s %d", signalled ? "signal" : "exit code",
                           (int)json_get_integer(rank, signalled ? "signal" : "exit"))
            : "stopped";
    terminal_write_block(
        page->terminal, page->deeper,
        arena_format(arena, "rank %d: %s", (int)json_get_integer(rank, "rank"), ending));
    for (size_t i = 0; i < COUNT_OF(streams); i++)
        terminal_write_block(page->terminal,
                             arena_format(arena, "%s  %s| ", page->deeper, streams[i]),
                             json_get_text(rank, streams[i]));
}

static void write_run(Page *page, const json_t *run) {
    const char *message = beyond_the_verdict(page->arena, run);
    write_heading(page, json_get_text(run, "label"), run);
    if (is_news(page, message))
        terminal_write_block(page->terminal, page->deeper, message);
    else if (message && message[0])
        terminal_write_block(page->terminal, page->deeper, "as above");
    size_t index;
    const json_t *warning, *rank;
    json_array_foreach (json_object_get(run, "warnings"), index, warning)
        if (is_news(page, json_string_value(warning)))
            terminal_write_block(
                page->terminal, page->deeper,
                arena_format(page->arena, "warning: %s", json_string_value(warning)));
    json_array_foreach (json_object_get(run, "by_rank"), index, rank)
        write_rank(page, rank);
}

static void write_runs(const Terminal *terminal, const json_t *result, const char *indent,
                       bool passed_too) {
    SCOPED(arena_dispose) Arena arena = {0};
    Page page = {terminal, &arena, result, indent, arena_format(&arena, "%s  ", indent), 0, {0}};
    if (!json_get_bool(result, "ran")) {
        write_heading(&page, NULL, result);
        terminal_write_block(terminal, page.deeper, json_get_text(result, "message"));
        return;
    }
    size_t index;
    const json_t *run;
    json_array_foreach (json_object_get(result, "runs"), index, run) {
        size_t width = terminal_width_of(json_get_text(run, "label"));
        page.label_width = width > page.label_width ? width : page.label_width;
    }
    json_array_foreach (json_object_get(result, "runs"), index, run)
        if (passed_too || result_verdict(run) != VERDICT_PASSED)
            write_run(&page, run);
}

void feedback_write_failures(const Terminal *terminal, const json_t *result, const char *indent) {
    write_runs(terminal, result, indent, false);
}

void feedback_describe_breakdown(Buf *out, const json_t *result, bool with_tests) {
    SCOPED(arena_dispose) Arena arena = {0};
    size_t index;
    const json_t *line;
    json_array_foreach (json_object_get(result, "breakdown"), index, line) {
        const char *kind = json_get_text(line, "kind"), *by = json_get_text(line, "by");
        bool is_part = json_object_get(line, "max_points");
        // The tests' sum, and a score that staff set, would give hidden tests' outcomes away.
        if (!with_tests && !string_equal(kind, "rubric")) {
            if (index)
                buf_format(out, "%s: %s\n", kind, json_get_text(line, "text"));
            continue;
        }
        const char *points = points_text(&arena, line, "points");
        buf_format(out, "%12s  %s%s",
                   is_part ? arena_format(&arena, "%s of %s", points,
                                          points_text(&arena, line, "max_points"))
                           : arena_format(&arena, "%s%s", points[0] == '-' ? "" : "+", points),
                   is_part ? "" : arena_format(&arena, "%s: ", kind), json_get_text(line, "text"));
        buf_format(out, "%s\n", by ? arena_format(&arena, " (%s)", by) : "");
    }
}

static void write_breakdown(const Terminal *terminal, const json_t *result) {
    SCOPED(buf_dispose) Buf text = {0};
    if (json_array_size(json_object_get(result, "breakdown")) < 2)
        return;
    feedback_describe_breakdown(&text, result, true);
    terminal_write_block(terminal, "", buf_text(&text));
}

static void write_score(const Terminal *terminal, const json_t *result) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *points = arena_format(&arena, "%s of %s", points_text(&arena, result, "earned"),
                                      points_text(&arena, result, "max_score"));
    size_t index, open = 0;
    const json_t *run;
    json_array_foreach (json_object_get(result, "runs"), index, run)
        open += !verdict_is_final(result_verdict(run));
    write_breakdown(terminal, result);
    if (json_get_bool(result, "excused"))
        terminal_write(terminal, TONE_PLAIN, "excused");
    else if (result_is_complete(result))
        terminal_write(terminal, tone_of(result_verdict(result)),
                       arena_format(&arena, "score: %s", points));
    else
        terminal_write(terminal, TONE_OPEN,
                       arena_format(&arena, "incomplete: %s points so far, %s", points,
                                    open ? arena_format(&arena, "%zu run%s not judged", open,
                                                        text_plural(open))
                                         : "the rubric not fully marked"));
    fputs(json_get_bool(result, "emulated") ? " (CUDA emulated on the CPU)\n" : "\n",
          terminal->stream);
}

void feedback_write(const Terminal *terminal, const json_t *result) {
    write_runs(terminal, result, "", true);
    fputc('\n', terminal->stream);
    write_score(terminal, result);
}
