#include "web/pages/desk.h"

#include "base/clock.h"
#include "web/sending.h"

#include <math.h>

enum { LONGEST_UNFOLDED = 8, LEAST_ROWS = 12 };

static size_t count_lines(const char *text) {
    size_t count = 0;
    for (Bytes line, rest = bytes_of(text); bytes_next_line(&line, &rest);)
        count++;
    return count;
}

static void add_locked(Html *html, Arena *arena, const char *name, const char *text) {
    size_t lines = count_lines(text);
    if (lines)
        html_add(html,
                 "<details class=\"locked\"%s><summary>%s <span>· %s, locked</span></summary>"
                 "<pre>\n%s</pre></details>",
                 lines <= LONGEST_UNFOLDED ? " open" : "", name, counted(arena, lines, "line"),
                 text);
}

static void add_file(Html *html, Arena *arena, const EditorFile *file) {
    size_t lines = count_lines(file->text) + 1;
    html_add(
        html,
        "<div class=\"source\"><div class=\"file\"><h3>%s</h3><span class=\"saved\"></span></div>",
        file->name);
    add_locked(html, arena, "Head", file->head);
    html_add(
        html,
        "<textarea name=\"" SOURCE_FIELD "%s\" aria-label=\"%s\" rows=\"%zu\" spellcheck=\"false\" "
        "autocapitalize=\"off\" data-starter=\"%s\">\n%s</textarea>",
        file->name, file->name, lines > LEAST_ROWS ? lines : LEAST_ROWS, file->starter, file->text);
    add_locked(html, arena, "Foot", file->foot);
    html_add(html, "</div>");
}

static void add_upload(Html *html, Exchange *exchange, const TaskDesk *desk) {
    html_add(html,
             "<div class=\"upload\"><label for=\"files\">%s files, an archive or a notebook "
             "<span class=\"muted\">(up to %s)</span></label>"
             "<input id=\"files\" type=\"file\" name=\"file\" multiple%s>"
             "<p id=\"chosen\" class=\"note\" hidden>These are sent, and not the editor's text. "
             "<button type=\"button\" class=\"plain\">Use the editor</button></p></div>",
             desk->files.count ? "Or upload" : "Upload",
             format_size(&exchange->arena, LARGEST_UPLOAD), desk->files.count ? "" : " required");
}

static void add_own_run(Html *html, const TaskDesk *desk, const char *action) {
    html_add(html, "<details class=\"own-run\"><summary>Try it with your own input</summary><div "
                   "class=\"fields\">"
                   "<label>Arguments<input name=\"args\" spellcheck=\"false\" "
                   "autocapitalize=\"off\"></label>");
    if (desk->most_ranks > 1)
        html_add(html, "<label>Ranks, up to %d<input name=\"ranks\" inputmode=\"numeric\"></label>",
                 desk->most_ranks);
    html_add(html,
             "<label class=\"whole\">Standard input<textarea name=\"stdin\" rows=\"3\" "
             "spellcheck=\"false\"></textarea></label></div>"
             "<p class=\"muted\">What you leave empty is as in the first visible test.</p>"
             "<button class=\"button\" name=\"" OWN_RUN_BUTTON
             "\" value=\"1\" formaction=\"%s?trial=1\">Run with these</button></details>",
             action);
}

static const char *period_of(Arena *arena, int64_t seconds) {
    static const struct {
        int64_t seconds;
        const char *name;
    } units[] = {{604800, "week"}, {86400, "day"}, {3600, "hour"}, {60, "minute"}, {1, "second"}};
    size_t unit = 0;
    while (seconds % units[unit].seconds)
        unit++;
    size_t count = (size_t)(seconds / units[unit].seconds);
    return count == 1 ? units[unit].name : counted(arena, count, units[unit].name);
}

static void add_allowance(Html *html, Exchange *exchange, const RationLeft *allowance,
                          RationKind kind) {
    double left =
        kind == RATION_GPU_MINUTES ? ceil(10 * allowance->left) / 10 : floor(allowance->left);
    html_add(html, "<li class=\"%s\"><b>%g</b> of %g %s left", left > 0 ? "" : "spent", left,
             allowance->ration.amount, ration_noun(kind));
    if (allowance->ration.per)
        html_add(html, " per %s", period_of(&exchange->arena, allowance->ration.per));
    if (left <= 0 && allowance->more_at) {
        html_add(html, "; more on ");
        add_time(html, exchange, allowance->more_at);
    }
    html_add(html, "</li>");
}

static void add_terms(Html *html, Exchange *exchange, const TaskDesk *desk) {
    const TaskCard *card = &desk->card;
    html_add(html, "<ul id=\"terms\" data-live>");
    for (RationKind kind = 0; kind < RATION_COUNT; kind++)
        if (desk->allowances[kind].ration.is_set)
            add_allowance(html, exchange, &desk->allowances[kind], kind);
    if (card->due && card->due < clock_unix_time())
        html_add(html, "<li class=\"spent\">The due time has passed%s</li>",
                 card->best_counts || !card->has_work ? ""
                                                      : ", and a new hand-in replaces the last");
    html_add(html, "</ul>");
}

// The first button of a form is the one that Enter presses, and that must not hand in.
static void add_actions(Html *html, Exchange *exchange, const TaskDesk *desk) {
    html_add(
        html,
        "<div class=\"actions\"><p id=\"trouble\" class=\"note bad sentence\" role=\"alert\"></p>");
    if (desk->takes_trials)
        html_add(html,
                 "<button class=\"button\" id=\"try\" name=\"trial\" value=\"1\">Try it</button>");
    html_add(html, "<button class=\"button primary\" id=\"hand-in\">Hand in</button>");
    add_terms(html, exchange, desk);
    html_add(html, "</div>");
}

void add_desk(Html *html, Exchange *exchange, const TaskDesk *desk) {
    const char *action = link_to_task(exchange, desk->card.task->name, "/submissions");
    html_add(html,
             "<form id=\"desk\" class=\"card\" method=\"post\" enctype=\"multipart/form-data\" "
             "action=\"%s\" "
             "data-task=\"%s\"><h2 class=\"unseen\">Your work</h2>",
             action, desk->card.task->name);
    add_form_token(html, exchange);
    VEC_EACH (file, &desk->files)
        add_file(html, &exchange->arena, file);
    if (person_is_staff(&exchange->visit.person) || desk->card.is_closed) {
        html_add(html, "<p class=\"shut\">%s</p></form>",
                 desk->card.is_closed
                     ? "This task has closed, and takes nothing more."
                     : "Students try their work and hand it in here. Staff use pargrade test.");
        return;
    }
    add_upload(html, exchange, desk);
    add_actions(html, exchange, desk);
    if (desk->takes_own_runs)
        add_own_run(html, desk, action);
    html_add(html, "</form>");
}
