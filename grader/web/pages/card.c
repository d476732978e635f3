#include "web/pages/card.h"

#include "base/clock.h"
#include "web/pages/forms.h"

static void add_date(Html *html, Exchange *exchange, const char *name, int64_t time, bool is_next) {
    html_add(html, "<span%s>%s ", is_next ? " data-countdown" : "", name);
    add_time(html, exchange, time);
    html_add(html, "</span> ");
}

void add_dates(Html *html, Exchange *exchange, const TaskCard *card) {
    int64_t now = clock_unix_time();
    bool is_past_due = !card->due || card->due < now;
    if (card->opens > now)
        add_date(html, exchange, "Opens", card->opens, true);
    if (card->due)
        add_date(html, exchange, is_past_due ? "Was due" : "Due", card->due,
                 !is_past_due && card->opens <= now);
    if (card->closes && card->closes != card->due)
        add_date(html, exchange, card->closes < now ? "Closed" : "Closes", card->closes,
                 is_past_due && card->closes >= now);
    if (!card->due && !card->closes)
        html_add(html, "<span>No deadline</span>");
}

void add_points(Html *html, Arena *arena, const Grade *grade) {
    html_add(html, "<span class=\"points\"><b>%s</b> / %s</span>",
             points_text(arena, grade->earned), points_text(arena, grade->max_score));
}

void add_held(Html *html, const Grade *grade) {
    html_add(html, "<span class=\"badge pending\">%s</span>",
             holds_find(&grade->holds, HOLD_UNMARKED) ? "not marked yet" : "being checked");
}

void add_card_standing(Html *html, Exchange *exchange, const TaskCard *card) {
    const Grade *grade = &card->view.grade;
    const char *most = points_text(&exchange->arena, card->max_score);
    if (person_is_staff(&exchange->visit.person)) {
        html_add(html, "<span class=\"points\">%s points</span>", most);
    } else if (card->is_waiting || (card->has_work && grade->outdated)) {
        html_add(html, "<span class=\"badge pending\">being graded</span>");
    } else if (!card->has_work) {
        html_add(html,
                 "<span class=\"badge none\">nothing handed in</span>"
                 "<span class=\"points\">%s points</span>",
                 most);
    } else if (!grade->complete && !grade->excused) {
        add_held(html, grade);
    } else {
        if (grade->late && !grade->excused)
            html_add(html, "<span class=\"badge part\">late</span>");
        add_standing(html, grade);
        if (grade_has_score(grade))
            add_points(html, &exchange->arena, grade);
    }
}

static void add_team(Html *html, const TaskCard *card) {
    if (!card->team)
        return;
    html_add(html, "<span>Team <bdi>%s</bdi>", card->team);
    VEC_EACH (name, &card->teammates)
        html_add(html, "%s<bdi>%s</bdi>", name == card->teammates.items ? ", with " : ", ", *name);
    html_add(html, "</span>");
}

static void add_tab(Html *html, Exchange *exchange, const char *link, const char *name) {
    html_add(html, "<a href=\"%s\"%s>%s</a>", link,
             string_equal(link, link_to(exchange, "%s", exchange->path)) ? " aria-current=page"
                                                                         : "",
             name);
}

static void add_staff_tab(Html *html, Exchange *exchange, const char *task, const char *rest,
                          const char *name) {
    add_tab(html, exchange, link_to(exchange, "%s", staff_path(exchange, task, rest)), name);
}

static void add_tabs(Html *html, Exchange *exchange, const TaskCard *card) {
    const char *task = card->task->name;
    html_add(html, "<nav class=\"pages\" aria-label=\"This task\">");
    add_tab(html, exchange, link_to_task(exchange, task, ""), "Task");
    if (person_is_staff(&exchange->visit.person) && !visit_hides_names(&exchange->visit, task)) {
        add_tab(html, exchange, link_to_class(exchange, task), "Class");
        add_staff_tab(html, exchange, task, "holds", "Holds");
    }
    if (person_is_staff(&exchange->visit.person)) {
        add_tab(html, exchange,
                link_to(exchange, "/staff/marking/%s", url_escaped(&exchange->arena, task)),
                "Marking");
        add_tab(html, exchange,
                link_to(exchange, "/staff/requests/%s", url_escaped(&exchange->arena, task)),
                "Requests");
    } else {
        add_tab(html, exchange, link_to_task(exchange, task, "/history"), "History");
        add_tab(html, exchange, link_to_task(exchange, task, "/grade"), "Grade");
        if (card->has_work || (card->due && card->due < clock_unix_time()))
            add_tab(html, exchange, link_to_task(exchange, task, "/requests"), "Requests");
    }
    if (exchange->visit.person.role == AS_INSTRUCTOR) {
        add_staff_tab(html, exchange, task, "regrade", "Grade again");
        add_staff_tab(html, exchange, task, "similarity/index.html", "Similarity");
        add_staff_tab(html, exchange, task, "release", "Release");
    }
    if (card->has_leaderboard)
        add_tab(html, exchange, link_to_task(exchange, task, "/leaderboard"), "Leaderboard");
    html_add(html, "</nav>\n");
}

void add_task_header(Html *html, Exchange *exchange, const TaskCard *card) {
    html_add(html,
             "<div class=\"top\" id=\"card\" data-live><div><h1>%s</h1><p class=\"lede facts\">",
             card->task->title);
    add_dates(html, exchange, card);
    add_team(html, card);
    html_add(html, "</p></div><p class=\"standing\">");
    add_card_standing(html, exchange, card);
    html_add(html, "</p></div>");
    add_tabs(html, exchange, card);
}

bool add_header_of(TaskCard *card, Html *html, Exchange *exchange, const char *task, Error *error) {
    if (!app_task_card(card, &exchange->visit, task, error))
        return false;
    add_task_header(html, exchange, card);
    return true;
}

const char *title_in_task(Exchange *exchange, const TaskCard *card, const char *page) {
    return arena_format(&exchange->arena, "%s · %s", page, card->task->title);
}
