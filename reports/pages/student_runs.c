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

static void add_message(Html *html, const View *view, const char *message) {
    if (!message[0])
        return;
    html_add(html, "<pre class=\"message\">");
    add_linked_text(html, view, message, MESSAGE_BYTES);
    html_add(html, "</pre>");
}

static bool has_warnings(const RunResult *run) {
    return run->warnings.count > 0;
}

static bool is_own_run(const View *view) {
    return view->student_report->task_report->of_own_run;
}

static void add_summary(Html *html, const View *view, const RunResult *run,
                        const RunDetail *run_detail) {
    html_add(html, "<summary><h3>%s</h3>", run->label);
    if (!is_own_run(view) || run->verdict != VERDICT_PASSED)
        add_verdict(html, run->verdict);
    if (has_warnings(run))
        html_add(html, "<span class=\"badge part\">warning</span>");
    if (run->extra)
        html_add(html, "<span class=\"badge\">extra credit</span>");
    if (run_detail->withheld)
        html_add(html, "<span class=\"badge\">hidden</span>");
    html_add(html, "<span class=\"num\">");
    if (run->seconds >= 0)
        html_add(html, "%s%s", seconds_text(view->arena, run->seconds),
                 is_own_run(view) ? "" : " · ");
    if (!is_own_run(view))
        html_add(html, "%s / %s",
                 verdict_is_final(run->verdict) ? rough_points(view->arena, run->earned)
                                                : "incomplete",
                 rough_points(view->arena, run->max_score));
    html_add(html, "</span></summary>");
}

static void add_gpu_profile(Html *html, const View *view, const GpuProfile *profile) {
    GpuProfileTable table = gpu_profile_table(view->arena, profile);
    if (!table.count)
        return;
    html_add(html, "<div class=\"scroll\" tabindex=\"0\"><table>");
    VEC_EACH (row, &table) {
        html_add(html, "<tr>");
        for (size_t i = 0; i < GPU_WORK_COLUMNS; i++)
            html_add(html,
                     row->is_heading ? "<th class=\"%s\">%s</th>" : "<td class=\"%s\">%s</td>",
                     i ? "num" : "", row->cells[i]);
        html_add(html, "</tr>");
    }
    html_add(html, "</table></div>");
}

static void add_run(Html *html, const View *view, size_t index, bool needs_reading, bool open) {
    const RunResult *run = &view->grade->tests.runs.items[index];
    const RunDetail *run_detail = view_run_detail(view, index);
    html_add(html, "<details class=\"card%s\" id=\"run-%zu\"%s>", needs_reading ? "" : " screen",
             index + 1, open ? " open" : "");
    add_summary(html, view, run, run_detail);
    // A browser unfolds a card for a link into it.
    html_add(html, "<div class=\"run-start\" id=\"in-run-%zu\"></div>", index + 1);
    const char *message = run->message;
    add_message(html, view,
                run_detail->has_both_sides ? without_excerpts(view->arena, message) : message);
    VEC_EACH (warning, &run->warnings) {
        html_add(html, "<div class=\"note part\"><b>Warning.</b> ");
        add_linked_text(html, view, *warning, MESSAGE_BYTES);
        html_add(html, "</div>");
    }
    add_gpu_profile(html, view, &run->gpu_profile);
    html_append(html, &run_detail->detail);
    if (!run_detail->detail.markup.size && !message[0] && !has_warnings(run))
        html_add(html, "<p class=\"muted\">Everything held.</p>");
    html_add(html, "</details>\n");
}

// One open card for each kind of failure is enough to start with.
static void add_some_runs(Html *html, const View *view, bool needs_reading) {
    bool shown[VERDICT_COUNT] = {0};
    size_t opened = 0;
    VEC_EACH (run, &view->grade->tests.runs) {
        size_t index = (size_t)(run - view->grade->tests.runs.items);
        Verdict verdict = run->verdict;
        if (!view_run_detail(view, index) ||
            (verdict != VERDICT_PASSED || has_warnings(run)) != needs_reading)
            continue;
        bool open = (needs_reading || is_own_run(view)) && !shown[verdict] && opened < MOST_OPEN;
        shown[verdict] = true;
        opened += open;
        add_run(html, view, index, needs_reading, open);
    }
}

void add_runs(Html *html, const View *view) {
    if (view->grade->tests.ran) {
        add_some_runs(html, view, true);
        add_some_runs(html, view, false);
        return;
    }
    html_add(html, "<div class=\"card\"><h3>No test was run ");
    add_verdict(html, view->grade->tests.verdict);
    html_add(html, "</h3>");
    add_message(html, view, view->grade->tests.message);
    html_add(html, "</div>");
}
