#include "parts/parts.h"

#include "base/clock.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

const char *tone_class(Verdict verdict) {
    if (!verdict_is_final(verdict))
        return "pending";
    return verdict == VERDICT_PASSED     ? "good"
           : verdict == VERDICT_TOO_SLOW ? "part"
           : verdict == VERDICT_MISSING  ? "none"
                                         : "bad";
}

void add_verdict(Html *html, Verdict verdict) {
    html_add(html, "<span class=\"badge %s\">%s</span>", tone_class(verdict),
             verdict_words(verdict));
}

void add_standing(Html *html, const Grade *grade) {
    if (grade->excused)
        html_add(html, "<span class=\"badge none\">excused</span>");
    else
        add_verdict(html, grade->tests.verdict);
}

void contents_dispose(Contents *contents) {
    html_dispose(&contents->tabs);
    html_dispose(&contents->sections);
}

void contents_add(Contents *contents, const char *id, const char *title, Html *content) {
    if (content->markup.size) {
        html_add(&contents->tabs, "<a href=\"#%s\">%s</a>", id, title);
        html_add(&contents->sections, "<section id=\"%s\"><h2>%s</h2>\n", id, title);
        html_append(&contents->sections, content);
        html_add(&contents->sections, "</section>\n");
    }
    html_dispose(content);
}

static void add_tabs(Html *page, const Contents *contents) {
    html_add(page, "<nav class=\"tabs\" aria-label=\"Sections\">");
    html_append(page, &contents->tabs);
    html_add(page, "</nav>\n");
}

void contents_write(Html *page, const Contents *contents) {
    add_tabs(page, contents);
    html_add(page, "<main>\n");
    html_append(page, &contents->sections);
    html_add(page, "</main>\n");
}

void contents_write_within(Html *page, const Contents *contents) {
    add_tabs(page, contents);
    html_append(page, &contents->sections);
}

void begin_table(Html *html, const char *label) {
    html_add(html,
             "<div class=\"card flush\"><div class=\"scroll\" tabindex=\"0\" role=\"group\" "
             "aria-label=\"%s\">",
             label);
}

void end_table(Html *html) {
    html_add(html, "</table></div></div>\n");
}

void add_meter(Html *html, double share, const char *tone) {
    html_add(html,
             "<svg class=\"meter %s\" aria-hidden=\"true\">"
             "<rect width=\"%.1f%%\" height=\"8\" rx=\"4\"/></svg>",
             tone, share > 1 ? 100 : 100 * share);
}

void add_tile(Html *html, const char *tone, const char *value, const char *name) {
    html_add(html, "<div class=\"tile %s\"><b>%s</b><span>%s</span></div>", tone, value, name);
}

void add_instant(Html *html, Arena *arena, int64_t time, const char *text) {
    html_add(html, "<time datetime=\"%s\">%s</time>", clock_iso_text(arena, time), text);
}

void add_statement(Html *html, const Html *statement) {
    if (!statement->markup.size)
        return;
    html_add(html, "<div class=\"card\"><div class=\"statement\">");
    html_append(html, statement);
    html_add(html, "</div></div>");
}

const char *text_of(const json_t *object, const char *key) {
    const char *text = json_get_text(object, key);
    return text ? text : "";
}

const char *first_line(Arena *arena, const char *text) {
    return arena_copy(arena, text, strcspn(text, "\n"));
}

const char *rough_points(Arena *arena, double points) {
    return points < 0.1 ? arena_format(arena, "%.2g", points)
                        : arena_format(arena, "%.9g", round(points * 100) / 100);
}

const char *seconds_text(Arena *arena, double seconds) {
    return seconds >= 0.9995 ? arena_format(arena, "%.2f s", seconds)
                             : arena_format(arena, "%.3g ms", seconds * 1e3);
}

const char *counted(Arena *arena, size_t count, const char *noun) {
    return arena_format(arena, "%zu %s%s", count, noun, text_plural(count));
}

void add_comment_cost(Html *html, Arena *arena, const Comment *comment) {
    if (comment->points > 0 && comment->is_repeat)
        html_add(html, "<span class=\"badge none\">counted once</span> ");
    else if (comment->points > 0)
        html_add(html, "<span class=\"badge bad\">−%s%s%s</span> ",
                 points_text(arena, comment->points), comment->item ? " " : "", comment->item);
}
