#include "pages/figures.h"

#include "base/text.h"
#include "base/units.h"
#include "parts/parts.h"

#include <string.h>

enum { MOST_RANKS = 16, BYTES_OF_FAILED = 32 * KIB, BYTES_OF_PASSED = 4 * KIB, LEAST_BYTES = 512 };

static Bytes stream_of(const RunEvidence *run_evidence, size_t rank, bool standard_error) {
    return evidence_get(run_evidence->evidence,
                        evidence_stream_name(run_evidence->arena, standard_error, rank));
}

// At the start of a line if one is near, and never inside a character.
static size_t cut_near(Bytes text, size_t at, size_t reach) {
    const char *end = memchr(text.data + at, '\n', reach);
    if (end)
        return (size_t)(end - text.data) + 1;
    for (size_t steps = 0; steps < 3 && (text.data[at] & 0xC0) == 0x80; steps++)
        at++;
    return at;
}

static void add_lines(Html *html, Bytes text) {
    SCOPED(buf_dispose) Buf plain = {0};
    buf_add(&plain, text);
    text_normalize_line_ends(&plain);
    html_text(html, buf_bytes(&plain), SIZE_MAX);
}

// The end of an output often says more than its middle.
static void add_stream(Html *html, Arena *arena, const char *title, Bytes text, size_t room) {
    if (!text.size)
        return;
    html_add(html, "<h4>%s</h4><pre>\n", title);
    if (text.size <= room) {
        add_lines(html, text);
    } else {
        size_t head = cut_near(text, room / 2, room / 8);
        size_t tail = cut_near(text, text.size - room / 4, room / 8);
        add_lines(html, bytes_slice(text, 0, head));
        html_add(html, "<span class=\"cut\">%s of %s left out</span>",
                 format_size(arena, tail - head), format_size(arena, text.size));
        add_lines(html, bytes_slice(text, tail, text.size));
    }
    html_add(html, "</pre>");
}

static const char *ending_of(Arena *arena, const json_t *rank) {
    if (json_object_get(rank, "signal"))
        return arena_format(arena, "ended by signal %d", (int)json_get_integer(rank, "signal"));
    if (json_object_get(rank, "status"))
        return arena_format(arena, "exit code %d", (int)json_get_integer(rank, "status"));
    return "was stopped";
}

static void add_rank(Html *html, const RunEvidence *run_evidence, size_t number, size_t room) {
    Arena *arena = run_evidence->arena;
    const json_t *ranks = run_evidence_ranks(run_evidence);
    Bytes output = stream_of(run_evidence, number, false),
          errors = stream_of(run_evidence, number, true);
    html_add(
        html,
        "<details class=\"more\"%s><summary>%s <span class=\"muted\">· %s · %s</span></summary>",
        run_evidence->task_report->of_own_run ? " open" : "",
        json_array_size(ranks) > 1 ? arena_format(arena, "Output of rank %zu", number) : "Output",
        format_size(arena, output.size + errors.size),
        ending_of(arena, json_array_get(ranks, number)));
    add_stream(html, arena, "Standard output", output, room);
    add_stream(html, arena, "Standard error", errors, room);
    html_add(html, "</details>\n");
}

void add_output(Html *html, const RunEvidence *run_evidence) {
    size_t count = json_array_size(run_evidence_ranks(run_evidence));
    VEC(size_t) speakers = {0};
    for (size_t number = 0; number < count; number++)
        if (stream_of(run_evidence, number, false).size ||
            stream_of(run_evidence, number, true).size)
            *VEC_ADD(run_evidence->arena, &speakers) = number;
    if (!speakers.count) {
        html_add(html, "<p class=\"muted\">The program printed nothing.</p>");
        return;
    }
    size_t shown = speakers.count < MOST_RANKS ? speakers.count : MOST_RANKS;
    bool is_brief =
        run_evidence->verdict == VERDICT_PASSED && !run_evidence->task_report->of_own_run;
    size_t room = (is_brief ? BYTES_OF_PASSED : BYTES_OF_FAILED) / shown;
    for (size_t i = 0; i < shown; i++)
        add_rank(html, run_evidence, speakers.items[i], room > LEAST_BYTES ? room : LEAST_BYTES);
    if (shown < speakers.count)
        html_add(html, "<p class=\"muted\">The output of %s is left out.</p>",
                 counted(run_evidence->arena, speakers.count - shown, "more rank"));
    else if (shown < count)
        html_add(html, "<p class=\"muted\">%s printed nothing.</p>",
                 counted(run_evidence->arena, count - shown, "other rank"));
}
