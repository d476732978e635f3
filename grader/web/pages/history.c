// The list of a student's submissions, and what changed from one to the next.
#include "web/pages/result.h"
#include "web/routes.h"

static void add_state(Html *html, const SubmissionView *view) {
    if (view->submission.state == SUBMISSION_DONE && view->has_view)
        add_verdict(html, view->view.grade.tests.verdict);
    else
        html_add(html, "<span class=\"badge pending\">%s</span>",
                 submission_state_name(view->submission.state));
}

static void add_entry(Html *html, Exchange *exchange, const TaskCard *card,
                      const SubmissionView *view) {
    const Submission *submission = &view->submission;
    html_add(html,
             "<li class=\"%s\" id=\"entry-%s\"><div><a class=\"entry\" data-exact "
             "href=\"%s\"><b>%s</b> ",
             view->counts           ? "counts"
             : submission->is_trial ? "trial"
                                    : "",
             submission->id, link_to(exchange, "/submissions/%s", submission->id),
             submission_kind(submission));
    add_time(html, exchange, submission->received);
    html_add(html, "</a>");
    if (card->team && !submission->was_pushed)
        html_add(html, " <span class=\"muted\">by <bdi>%s</bdi></span>", view->sender);
    if (view->counts)
        html_add(html, " <span class=\"badge solid\">counts</span>");
    html_add(html, "</div><p class=\"standing\">");
    add_state(html, view);
    add_submission_points(html, &exchange->arena, view);
    html_add(html, "</p><a href=\"%s\">What changed</a></li>\n",
             link_to(exchange, "/submissions/%s/changes", submission->id));
}

static void add_history(Html *html, Exchange *exchange, const TaskCard *card,
                        const SubmissionViews *history) {
    const Receipt *receipt = &card->view.grade.receipt;
    if (receipt->snapshot && !receipt->was_sent)
        html_add(html,
                 "<p class=\"note\">The work that counts came from your repository. <a "
                 "href=\"%s\">See its grade</a>.</p>",
                 link_to_task(exchange, card->task->name, "/grade"));
    if (!history->count) {
        html_add(
            html,
            "<p class=\"empty\">Each trial and hand-in that you send will be listed here.</p>");
        return;
    }
    html_add(html,
             "<p class=\"muted\">%s %s hand-in counts. The others show the tests' points "
             "alone.</p><ol class=\"card flush history\">",
             card->team ? "Your team's" : "Your", card->best_counts ? "best" : "last");
    VEC_EACH (view, history)
        add_entry(html, exchange, card, view);
    html_add(html, "</ol>");
    if (history->count == LONGEST_HISTORY)
        html_add(html, "<p class=\"muted\">These are the last %d.</p>", LONGEST_HISTORY);
}

bool page_history(Exchange *exchange, Error *error) {
    SCOPED(html_dispose) Html html = {0};
    const char *task = exchange->steps.items[0];
    SubmissionViews history;
    TaskCard card;
    if (!add_header_of(&card, &html, exchange, task, error) ||
        !app_history(&history, &exchange->visit, task, error))
        return false;
    html_add(&html, "<div id=\"history\" data-live>");
    add_history(&html, exchange, &card, &history);
    html_add(&html, "</div>");
    Frame frame = {.title = title_in_task(exchange, &card, "History")};
    VEC_EACH (view, &history)
        frame.is_polled = frame.is_polled || view->submission.state != SUBMISSION_DONE;
    frame_reply(exchange, &frame, &html);
    return true;
}

static void add_change(Html *html, const FileChange *change) {
    html_add(html, "<div class=\"card flush\"><h3 class=\"file\">%s</h3><div class=\"diff\">",
             change->name);
    for (Bytes line, rest = bytes_of(change->lines); bytes_next_line(&line, &rest);) {
        const char *tag = bytes_start_with(line, "+")   ? "ins"
                          : bytes_start_with(line, "-") ? "del"
                          : bytes_start_with(line, " ") ? "span"
                                                        : "i";
        html_add(html, "<%s>", tag);
        html_text(html, line, SIZE_MAX);
        html_add(html, "</%s>", tag);
    }
    html_add(html, "</div></div>");
}

static void add_mention(Html *html, Exchange *exchange, const char *word,
                        const Submission *submission) {
    html_add(html, "<dt>%s</dt><dd><a data-exact href=\"%s\">%s, ", word,
             link_to(exchange, "/submissions/%s", submission->id), submission_kind(submission));
    add_time(html, exchange, submission->received);
    html_add(html, "</a></dd>");
}

static const char *why_no_change(const Submission *submission, const Submission *earlier) {
    return !earlier->id           ? "This is the first, so there is nothing to compare it with."
           : submission->snapshot ? "The code is the same in both."
           : submission->refusal  ? "Its files could not be unpacked."
                                  : "Its files are not unpacked yet. Come back in a moment.";
}

bool page_changes(Exchange *exchange, Error *error) {
    SCOPED(html_dispose) Html html = {0};
    const char *id = exchange->steps.items[0];
    SubmissionView view;
    FileChanges changes;
    Submission earlier;
    TaskCard card;
    if (!app_submission(&view, &exchange->visit, id, error) ||
        !app_submission_changes(&changes, &earlier, &exchange->visit, id, error) ||
        !add_header_of(&card, &html, exchange, view.submission.task, error))
        return false;
    html_add(&html, "<h2>What changed</h2><dl class=\"compared\">");
    if (earlier.id)
        add_mention(&html, exchange, "From", &earlier);
    add_mention(&html, exchange, earlier.id ? "To" : "In", &view.submission);
    html_add(&html, "</dl>");
    VEC_EACH (change, &changes)
        add_change(&html, change);
    if (!changes.count)
        html_add(&html, "<p class=\"empty\">%s</p>", why_no_change(&view.submission, &earlier));
    frame_reply(exchange, &(Frame){.title = title_in_task(exchange, &card, "Changes")}, &html);
    return true;
}
