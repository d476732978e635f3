// A task's held scores by their cause, each with its ways out.
#include "web/pages/card.h"
#include "web/pages/decisions.h"
#include "web/routes.h"

typedef struct {
    Html *html;
    Exchange *exchange;
    const char *task;
    HoldKind kind;
    const HeldStudent *students;
    size_t count, shown;
    bool may_settle;
} HoldCard;

static void add_pick(const HoldCard *card, const HeldStudent *held) {
    begin_decision(card->html, card->exchange, card->task, DEED_PICK, held->member->id, held->stamp,
                   NULL);
    add_hidden(card->html, "from_holds", "1");
    add_candidates(card->html, &held->candidates, NULL);
    add_text_field(card->html, "Reason", "why", "");
    html_add(card->html, "<button class=\"button\">Pick</button></form>");
}

// The box belongs to the card's form, which cannot lie around the row's own.
static void add_student(const HoldCard *card, const HeldStudent *held) {
    const Member *member = held->member;
    html_add(card->html, "<li><p>");
    if (card->may_settle)
        html_add(card->html,
                 "<input type=\"checkbox\" form=\"settle-%s\" name=\"student\" value=\"%s\" "
                 "aria-label=\"Accept %s\">",
                 hold_kind_name(card->kind), member->id, member->id);
    html_add(card->html,
             "<a href=\"%s\"><bdi>%s</bdi></a> <bdi class=\"muted\">%s</bdi> <span "
             "class=\"points\">%s so far</span></p>",
             link_to(card->exchange, "%s", student_path(card->exchange, card->task, member->id)),
             member->id, member->name, held->figure);
    if (held->candidates.count)
        add_pick(card, held);
    if (card->kind == HOLD_RENAMED)
        add_advice(card->html, &card->exchange->arena, held->way_out);
    html_add(card->html, "</li>");
}

static void add_causes(const HoldCard *card) {
    bool listed[MOST_HELD_SHOWN] = {0};
    for (size_t first = 0; first < card->shown; first++) {
        const char *cause = card->students[first].cause;
        if (listed[first])
            continue;
        html_add(card->html, "<div class=\"cause\">");
        add_advice(card->html, &card->exchange->arena, cause);
        html_add(card->html, "<ul>");
        for (size_t i = first; i < card->shown; i++)
            if (string_equal(card->students[i].cause, cause)) {
                listed[i] = true;
                add_student(card, &card->students[i]);
            }
        html_add(card->html, "</ul></div>");
    }
    if (card->shown < card->count)
        html_add(card->html, "<p class=\"muted\">And %zu more.</p>", card->count - card->shown);
}

static void add_settlement(const HoldCard *card) {
    const char *id = arena_format(&card->exchange->arena, "settle-%s", hold_kind_name(card->kind));
    begin_decision(card->html, card->exchange, card->task, DEED_SETTLE, NULL, NULL, id);
    add_hidden(card->html, "from_holds", "1");
    add_settlement_fields(card->html, card->kind);
    add_text_field(card->html, "Reason", "why", "");
    html_add(card->html,
             "<button class=\"button\">Accept the ticked</button><button class=\"button\" "
             "name=\"all\" value=\"%zu\">Accept all %zu</button></form>",
             card->count, card->count);
}

// What this page has no form for.
static const char *way_out(HoldKind kind) {
    static const char *const texts[HOLD_KIND_COUNT] = {
        [HOLD_UNJUDGED] = "Mend the cause and regrade, or set a score on the student's page.",
        [HOLD_OUTDATED] = "The server grades these again by itself, unless an edit waits.",
        [HOLD_STALE] = "The server keeps trying the repository.",
        [HOLD_LATENESS] = "To give one student's work a time from the host's log, open their page.",
        [HOLD_FOLDER] = "If it is the same for all, mend `folder` in course.yaml or the roster.",
        [HOLD_BRANCH] = "Give the task a `branch` in course.yaml, or have the work merged.",
        [HOLD_PLATFORM] = "Grade a new download with `pargrade grade --from`.",
        [HOLD_REVEALED] = "To shut such work out, give the task a `closes` in course.yaml.",
        [HOLD_SHARED] = "Mend the roster or the teams.",
        [HOLD_UNVOUCHED] = "A solution in `reference/` shows that the run can be passed.",
        [HOLD_ADJUSTMENT] = "To take an adjustment back, open the student's page.",
        [HOLD_POLICY] = "Put them back in course.yaml."};
    return texts[kind];
}

static void add_card(const HoldCard *card) {
    Arena *arena = &card->exchange->arena;
    html_add(card->html,
             "<section class=\"card held\" id=\"%s\"><p class=\"facts\"><span class=\"badge "
             "pending\">%s</span>"
             "<span class=\"muted\">%s</span></p><h2 class=\"sentence\">%s</h2>",
             hold_kind_name(card->kind), hold_kind_name(card->kind),
             counted(arena, card->count, "student"), hold_kind_summary(card->kind));
    if (way_out(card->kind))
        add_advice(card->html, arena, way_out(card->kind));
    if (card->kind == HOLD_UNMARKED)
        html_add(card->html, "<p><a href=\"%s\">Mark them</a></p>",
                 link_to(card->exchange, "/staff/marking/%s", url_escaped(arena, card->task)));
    add_causes(card);
    if (card->may_settle)
        add_settlement(card);
    html_add(card->html, "</section>");
}

bool page_holds(Exchange *exchange, Error *error) {
    SCOPED(html_dispose) Html html = {0};
    const char *task = exchange->steps.items[0];
    TaskCard task_card;
    TaskHolds holds;
    size_t cards = 0;
    if (!add_header_of(&task_card, &html, exchange, task, error) ||
        !app_task_holds(&holds, &exchange->visit, task, error))
        return false;
    add_done_note(&html, exchange, "Recorded. Each student's page can take it back.");
    for (HoldKind kind = 0; kind < HOLD_KIND_COUNT; kind++) {
        size_t count = holds.kinds[kind].count;
        if (count && ++cards)
            add_card(&(HoldCard){&html, exchange, task, kind, holds.kinds[kind].items, count,
                                 count < MOST_HELD_SHOWN ? count : MOST_HELD_SHOWN,
                                 exchange->visit.person.role == AS_INSTRUCTOR &&
                                     !hold_is_unfinished(kind)});
    }
    if (!cards)
        html_add(&html, "<p class=\"empty\">No score is held.</p>");
    frame_reply(exchange, &(Frame){.title = title_in_task(exchange, &task_card, "Holds")}, &html);
    return true;
}
