// The student's own text, with what the messages and the staff say of a line below that line.
#include "pages/view.h"

#include "base/units.h"
#include "pages/alike_texts.h"
#include "pages/place.h"

#include <stdint.h>
#include <string.h>

enum {
    MOST_FILES = 20,
    MOST_LINES = 1500,
    MOST_LINES_TO_MARK = 10000,
    LINE_BYTES = 400,
    CONTEXT = 3
};
enum { MOST_REMARKS = 300, REMARK_BYTES = 300 };

typedef struct {
    Place place;
    const char *text;
    bool is_error;
    const Comment *comment; // if it is one
} Remark;

typedef VEC(Remark) Remarks;

// "rank 1 crashed at answer.c:3 with signal 11" gives "rank 1 crashed with signal 11".
static const char *without_place(Arena *arena, const char *line, const Place *place) {
    Bytes before = bytes_trim((Bytes){line, place->start});
    const char *after = line + place->end;
    if (before.size > 3 && bytes_are(bytes_slice(before, before.size - 3, before.size), " at"))
        before.size -= 3;
    bool parted = *after == ':' || string_starts_with(after, "  ");
    after += strspn(after, ": ");
    return arena_format(arena, "%.*s%s%s", (int)before.size, before.size ? before.data : "",
                        !before.size || !*after ? ""
                        : parted                ? ": "
                                                : " ",
                        after);
}

static bool is_on(const Remark *remark, const Place *place) {
    return remark->place.source == place->source && remark->place.line == place->line;
}

static bool is_new(const Remarks *remarks, const Remark *remark) {
    VEC_EACH (other, remarks)
        if (is_on(other, &remark->place) && string_equal(other->text, remark->text))
            return false;
    return true;
}

static void read_remarks(Remarks *remarks, const View *view, const char *message, bool is_error) {
    Bytes rest = bytes_of(message), row;
    while (remarks->count < MOST_REMARKS && bytes_next_line(&row, &rest)) {
        const char *line = arena_copy(view->arena, row.data, row.size);
        Remark remark = {.is_error =
                             is_error && !strstr(line, ": warning: ") && !strstr(line, ": note: ")};
        if (!place_find(&remark.place, view->arena, line, &view->student_report->sources))
            continue;
        remark.text = without_place(view->arena, line, &remark.place);
        if (is_new(remarks, &remark))
            *VEC_ADD(view->arena, remarks) = remark;
    }
}

// A comment on another version has no line here.
static bool find_line(Place *out, const View *view, const Comment *comment) {
    return comment->place && !comment->is_earlier &&
           place_find(out, view->arena, comment->place, &view->student_report->sources);
}

static Remarks find_remarks(const View *view) {
    Remarks remarks = {0};
    read_remarks(&remarks, view, view->grade->tests.message, true);
    VEC_EACH (run, &view->grade->tests.runs) {
        read_remarks(&remarks, view, run->message, true);
        VEC_EACH (warning, &run->warnings)
            read_remarks(&remarks, view, *warning, false);
    }
    SpeedAdvices advice = result_advice(view->arena, &view->grade->tests);
    VEC_EACH (each, &advice)
        read_remarks(&remarks, view, advice_line(view->arena, each), false);
    VEC_EACH (comment, &view->grade->comments) {
        Remark remark = {.comment = comment};
        if (find_line(&remark.place, view, comment))
            *VEC_ADD(view->arena, &remarks) = remark;
    }
    return remarks;
}

// The tone of the gravest remark within `reach` lines; NULL if there is none.
static const char *tone_near(const Remarks *remarks, const Excerpt *source, int line, int reach) {
    const char *tone = NULL;
    VEC_EACH (remark, remarks) {
        if (remark->place.source != source || remark->place.line < line - reach ||
            remark->place.line > line + reach)
            continue;
        if (remark->is_error)
            return "bad";
        tone = !remark->comment ? "part" : tone ? tone : "said";
    }
    return tone;
}

static void add_words(Html *html, const View *view, const Comment *comment) {
    add_comment_cost(html, view->arena, comment);
    html_add(html, "%s", comment->text);
    if (comment->by)
        html_add(html, " <small>%s</small>", comment->by);
}

static void add_remarks(Html *html, const View *view, const Remarks *remarks, const Place *place,
                        const char *tone) {
    AlikeTexts messages = {0};
    VEC_EACH (remark, remarks)
        if (is_on(remark, place) && !remark->comment)
            alike_texts_add(&messages, view->arena, remark->text);
    VEC_EACH (alike, &messages) {
        html_add(html, "<tr class=\"hit remark %s\"><td><td>", tone);
        html_text(html, bytes_of(alike->texts.items[0]), REMARK_BYTES);
        add_the_others(html, alike, REMARK_BYTES);
    }
    VEC_EACH (remark, remarks) {
        if (!is_on(remark, place) || !remark->comment)
            continue;
        html_add(html, "<tr class=\"comment\"><td><td><p>");
        add_words(html, view, remark->comment);
        html_add(html, "</p>");
    }
}

static void add_line(Html *html, const View *view, const Remarks *remarks, const Place *place,
                     Bytes text) {
    Arena *arena = view->arena;
    const char *tone = tone_near(remarks, place->source, place->line, 0);
    int number = excerpt_position(arena, place->source, place->line).line;
    if (tone)
        html_add(html, "<tr class=\"hit %s\" id=\"%s\">", tone,
                 place_anchor(arena, &view->student_report->sources, place));
    else
        html_add(html, "<tr>");
    if (view->for_marking)
        html_add(html,
                 "<th><label><input type=\"radio\" name=\"place\" form=\"comment\" value=\"%s\">"
                 "%d</label><td>",
                 place_name(arena, place), number);
    else
        html_add(html, "<th>%d<td>", number);
    html_text(html, text, LINE_BYTES);
    add_remarks(html, view, remarks, place, tone);
}

// Once `room` lines are used up, only those around a remark are shown.
static void add_file(Html *html, size_t *room, const View *view, const Remarks *remarks,
                     const Excerpt *source) {
    size_t left_out = 0;
    bool in_gap = false;
    Bytes line, rest = source->text;
    html_add(html, "<div class=\"card flush\"><h3 class=\"file\">%s</h3><table class=\"code\">",
             source->name);
    for (int number = 1; bytes_next_line(&line, &rest); number++) {
        bool shown = *room || tone_near(remarks, source, number, CONTEXT);
        if (shown)
            add_line(html, view, remarks, &(Place){.source = source, .line = number}, line);
        else if (!in_gap)
            html_add(html, "<tr><th>⋮<td>");
        *room -= *room > 0;
        left_out += !shown;
        in_gap = !shown;
    }
    html_add(html, "</table></div>\n");
    if (left_out)
        html_add(html, "<p class=\"muted\">%s left out.</p>",
                 counted(view->arena, left_out, "line"));
}

void add_sources(Html *html, const View *view) {
    const Excerpts *sources = &view->student_report->sources;
    Remarks remarks = find_remarks(view);
    size_t room = view->for_marking ? MOST_LINES_TO_MARK : MOST_LINES;
    if (view->grade->receipt.fixed_snapshot)
        html_add(html, "<p class=\"muted\">This is the hand-in as staff mended it.</p>");
    if (view->student_report->sources_lost)
        html_add(html, "<p class=\"muted\">The stored copy of this hand-in cannot be read.</p>");
    for (size_t i = 0; i < sources->count && i < MOST_FILES; i++)
        add_file(html, &room, view, &remarks, &sources->items[i]);
    if (sources->count > MOST_FILES)
        html_add(html, "<p class=\"muted\">%s left out.</p>",
                 counted(view->arena, sources->count - MOST_FILES, "more file"));
}

static bool is_shown(const View *view, const Place *place) {
    return place->source - view->student_report->sources.items < MOST_FILES && place->line > 0 &&
           place->line <= place_line_count(place->source);
}

static void add_link(Html *html, const View *view, const Place *place, const char *name) {
    if (is_shown(view, place))
        html_add(html, "<a href=\"#%s\">%s</a>",
                 place_anchor(view->arena, &view->student_report->sources, place), name);
    else
        html_add(html, "%s", name);
}

// As in read_remarks, the first place on each line.
void add_linked_text(Html *html, const View *view, const char *text, size_t limit) {
    size_t links = 0;
    while (*text && limit) {
        size_t length = strcspn(text, "\n");
        length += text[length] == '\n';
        if (length > limit)
            break;
        const char *line = arena_copy(view->arena, text, length);
        Place place = {0};
        if (links < MOST_REMARKS &&
            place_find(&place, view->arena, line, &view->student_report->sources)) {
            html_text(html, (Bytes){line, place.start}, SIZE_MAX);
            add_link(html, view, &place,
                     arena_copy(view->arena, line + place.start, place.end - place.start));
            links++;
        }
        html_add(html, "%s", line + place.end);
        text += length;
        limit -= length;
    }
    html_text(html, bytes_of(text), limit);
}

static void add_comment(Html *html, const View *view, const Comment *comment) {
    Place place;
    html_add(html, "<li><p class=\"where\">");
    if (find_line(&place, view, comment))
        add_link(html, view, &place, comment->place);
    else
        html_add(html, "%s", comment->place ? comment->place : "The whole hand-in");
    if (comment->is_earlier)
        html_add(html, " <span class=\"badge part\">on another version</span>");
    if (comment->quote)
        html_add(html, " <code>%s</code>", comment->quote);
    html_add(html, "</p><p class=\"words\">");
    add_words(html, view, comment);
    html_add(html, "</p></li>");
}

void add_comments(Html *html, const View *view) {
    if (!view->grade->comments.count)
        return;
    html_add(html, "<ul class=\"card flush comments\">");
    VEC_EACH (comment, &view->grade->comments)
        add_comment(html, view, comment);
    html_add(html, "</ul>");
}
