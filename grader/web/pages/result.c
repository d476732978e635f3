#include "web/pages/result.h"

#include "web/sending.h"

const char *submission_kind(const Submission *submission) {
    return own_run_is_set(&submission->own_run) ? "Own run"
           : submission->is_trial               ? "Trial"
           : submission->was_pushed             ? "Push"
                                                : "Hand-in";
}

static bool is_done(const SubmissionView *view) {
    return view->submission.state == SUBMISSION_DONE && view->has_view;
}

void add_submission_points(Html *html, Arena *arena, const SubmissionView *view) {
    const Grade *grade = &view->view.grade;
    if (!is_done(view) || own_run_is_set(&view->submission.own_run))
        return;
    if (grade_has_score(grade))
        add_points(html, arena, grade);
    else if (!view->submission.is_trial && !grade->excused)
        add_held(html, grade);
}

static void add_headline(Html *html, const SubmissionView *view, size_t place) {
    const Submission *submission = &view->submission;
    const Result *tests = &view->view.grade.tests;
    size_t passed = 0;
    VEC_EACH (run, &tests->runs)
        passed += run->verdict == VERDICT_PASSED;
    if (place)
        html_add(html, "Place <span id=\"place\">%zu</span> in the queue", place);
    else if (!is_done(view) && !tests->runs.count)
        html_add(html, "Building and starting");
    else if (!is_done(view))
        html_add(html, "%zu of %zu runs done", tests->runs.count, view->runs);
    else if (tests->verdict == VERDICT_PASSED)
        html_add(html, "%s",
                 own_run_is_set(&submission->own_run) ? "The run has ended"
                 : submission->is_trial               ? "Every visible test passed"
                                                      : "Every test passed");
    else if (!verdict_is_final(tests->verdict))
        html_add(html, "Not all of it could be graded");
    else if (tests->ran && tests->runs.count > 1)
        html_add(html, "%s: %zu of %zu runs passed", verdict_words(tests->verdict), passed,
                 tests->runs.count);
    else
        html_add(html, "%s", verdict_words(tests->verdict));
}

static const char *standing_of(const SubmissionView *view) {
    return view->submission.is_trial ? "Trials do not count"
           : view->counts            ? "This work counts"
           : is_done(view) && view->is_decided
               ? "Other work counts; these are the tests' points alone"
               : "Safely stored";
}

static void add_receipt(Html *html, Exchange *exchange, const SubmissionView *view) {
    const Submission *submission = &view->submission;
    html_add(html, "<p class=\"facts\"><span data-exact>%s, ", submission_kind(submission));
    add_time(html, exchange, submission->received);
    html_add(html, "</span> ");
    if (submission->commit)
        html_add(html, "<span>Commit <code>%s</code></span> ",
                 arena_format(&exchange->arena, "%.10s", submission->commit));
    // Nothing says which of a team has pushed.
    if (!string_equal(submission->student, exchange->visit.person.id) &&
        !(submission->was_pushed && submission->team))
        html_add(html, "<span>By <bdi>%s</bdi></span> ", view->sender);
    html_add(html,
             "<span>%s</span> <span>Receipt <a href=\"%s\"><code>%s</code></a></span> "
             "<a href=\"%s\">What changed</a></p>",
             standing_of(view), link_to(exchange, "/submissions/%s", submission->id),
             submission->id, link_to(exchange, "/submissions/%s/changes", submission->id));
}

// A step for each run, in the colour of its verdict.
static void add_steps(Html *html, const SubmissionView *view) {
    enum { MOST_STEPS = 60 };
    const RunResults *runs = &view->view.grade.tests.runs;
    size_t count = is_done(view) ? runs->count : view->runs;
    if (count < 2 || count > MOST_STEPS || (is_done(view) && !view->view.grade.tests.ran))
        return;
    html_add(html, "<div class=\"steps\" aria-hidden=\"true\">");
    for (size_t i = 0; i < count; i++)
        html_add(html, "<span class=\"%s\"></span>",
                 i < runs->count ? tone_class(runs->items[i].verdict) : "open");
    html_add(html, "</div>");
}

static void add_outcome(Html *html, Exchange *exchange, const SubmissionView *view, size_t place) {
    html_add(html,
             "<div class=\"outcome %s\"><span class=\"sign\"></span><h2 id=\"headline\" "
             "class=\"sentence\">",
             is_done(view) ? tone_class(view->view.grade.tests.verdict) : "pending busy");
    add_headline(html, view, place);
    html_add(html, "</h2><p class=\"standing\">");
    add_submission_points(html, &exchange->arena, view);
    html_add(html, "</p>");
    add_receipt(html, exchange, view);
    add_steps(html, view);
    html_add(html, "</div>");
}

bool add_result(SubmissionView *view, Html *html, Exchange *exchange, const char *id,
                Error *error) {
    SCOPED(html_dispose) Html sections = {0};
    size_t place;
    if (!app_submission_detail(view, &sections, &exchange->visit, id, error) ||
        !sending_place(&place, exchange, &view->submission, error))
        return false;
    html_add(html, "<div id=\"result\" data-live><div id=\"result-%s\" data-receipt=\"%s\"", id,
             id);
    if (view->submission.state != SUBMISSION_DONE)
        html_add(html, " data-events=\"%s\" data-part=\"%s\"",
                 link_to(exchange, "/api/v1/submissions/%s/events", id),
                 link_to(exchange, "/submissions/%s/result", id));
    html_add(html, ">");
    add_outcome(html, exchange, view, place);
    html_append(html, &sections);
    html_add(html, "</div></div>");
    return true;
}
