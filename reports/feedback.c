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

static void write_score(const Terminal *terminal, const json_t *result) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *earned = points_text(&arena, result, "earned");
    const char *most = points_text(&arena, result, "max_score");
    const char *emulated = json_get_bool(result, "emulated") ? " (CUDA emulated on the CPU)" : "";
    size_t index, open = 0;
    const json_t *run;
    json_array_foreach (json_object_get(result, "runs"), index, run)
        open += !verdict_is_final(result_verdict(run));
    terminal_write(terminal, open ? TONE_OPEN : tone_of(result_verdict(result)),
                   open ? arena_format(&arena,
                                       "incomplete: %s of %s points so far, %zu run%s not judged",
                                       earned, most, open, text_plural(open))
                        : arena_format(&arena, "score: %s of %s", earned, most));
    fprintf(terminal->stream, "%s\n", emulated);
}

void feedback_write(const Terminal *terminal, const json_t *result) {
    write_runs(terminal, result, "", true);
    fputc('\n', terminal->stream);
    write_score(terminal, result);
}
