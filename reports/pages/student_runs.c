// A card for each run: first those that need reading, then those that passed.
#include "pages/view.h"

enum { MOST_OPEN = 3, MESSAGE_BYTES = 32 * 1024 };

// The message's own view of the two sides is a heading each, and rows that are indented or marked.
static const char *without_excerpts(Arena *arena, const char *message) {
    Buf kept = {0};
    bool inside = false;
    for (Bytes line, rest = bytes_of(message); bytes_next_line(&line, &rest);) {
        inside = bytes_are(line, "expected:") ||
                 (inside && (bytes_are(line, "got:") || bytes_start_with(line, " ") ||
                             bytes_start_with(line, ">")));
        if (!inside) {
            buf_end_line(&kept);
            buf_add(&kept, line);
        }
    }
    return buf_finish(&kept, arena);
}

static void add_message(Html *html, const char *message) {
    if (!message[0])
        return;
    html_add(html, "<pre class=\"message\">");
    html_text(html, bytes_of(message), MESSAGE_BYTES);
    html_add(html, "</pre>");
}

static bool has_warnings(const json_t *run) {
    return json_array_size(json_object_get(run, "warnings")) > 0;
}

static void add_summary(Html *html, const View *view, const json_t *run,
                        const RunDetail *run_detail) {
    html_add(html, "<summary><h3>%s</h3>", text_of(run, "label"));
    add_verdict(html, result_verdict(run));
    if (has_warnings(run))
        html_add(html, "<span class=\"badge part\">warning</span>");
    if (run_detail->withheld)
        html_add(html, "<span class=\"badge\">hidden</span>");
    html_add(html, "<span class=\"num\">");
    if (json_object_get(run, "seconds"))
        html_add(html, "%s · ", seconds_text(view->arena, json_get_number(run, "seconds")));
    html_add(html, "%s / %s</span></summary>",
             verdict_is_final(result_verdict(run))
                 ? rough_points(view->arena, json_get_number(run, "score"))
                 : "open",
             rough_points(view->arena, json_get_number(run, "max_score")));
}

static void add_run(Html *html, const View *view, size_t index, bool needs_reading, bool open) {
    const json_t *run = json_array_get(view->runs, index), *warning;
    const RunDetail *run_detail = view_run_detail(view, index);
    size_t number;
    html_add(html, "<details class=\"card%s\" id=\"run-%zu\"%s>", needs_reading ? "" : " screen",
             index + 1, open ? " open" : "");
    add_summary(html, view, run, run_detail);
    const char *message = text_of(run, "message");
    add_message(html,
                run_detail->has_both_sides ? without_excerpts(view->arena, message) : message);
    json_array_foreach (json_object_get(run, "warnings"), number, warning)
        html_add(html, "<p class=\"note part\"><b>Warning.</b> %s</p>", json_string_value(warning));
    html_append(html, &run_detail->detail);
    if (!run_detail->detail.markup.size && !message[0] && !has_warnings(run))
        html_add(html, "<p class=\"muted\">Everything held.</p>");
    html_add(html, "</details>\n");
}

// One open card for each kind of failure is enough to start with.
static void add_some_runs(Html *html, const View *view, bool needs_reading) {
    bool shown[VERDICT_COUNT] = {0};
    size_t opened = 0, index;
    const json_t *run;
    json_array_foreach (view->runs, index, run) {
        Verdict verdict = result_verdict(run);
        if (!view_run_detail(view, index) ||
            (verdict != VERDICT_PASSED || has_warnings(run)) != needs_reading)
            continue;
        bool open = needs_reading && !shown[verdict] && opened < MOST_OPEN;
        shown[verdict] = true;
        opened += open;
        add_run(html, view, index, needs_reading, open);
    }
}

void add_runs(Html *html, const View *view) {
    if (json_get_bool(view->result, "ran")) {
        add_some_runs(html, view, true);
        add_some_runs(html, view, false);
        return;
    }
    html_add(html, "<div class=\"card\"><h3>No test was run ");
    add_verdict(html, result_verdict(view->result));
    html_add(html, "</h3>");
    add_message(html, text_of(view->result, "message"));
    html_add(html, "</div>");
}
