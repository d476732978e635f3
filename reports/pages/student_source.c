// The student's own text, with what the messages say of a line below that line.
#include "pages/view.h"

#include "base/units.h"
#include "pages/place.h"

#include <string.h>

enum { MOST_FILES = 20, MOST_LINES = 1500, LINE_BYTES = 400, CONTEXT = 3 };
enum { MOST_REMARKS = 100, MOST_ON_A_LINE = 3, REMARK_BYTES = 300 };

typedef struct {
    Place place;
    const char *text;
    bool is_error;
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

static bool has_room(const Remarks *remarks, const Remark *remark) {
    size_t on_line = 0;
    VEC_EACH (other, remarks) {
        if (other->place.source != remark->place.source || other->place.line != remark->place.line)
            continue;
        if (string_equal(other->text, remark->text) || ++on_line == MOST_ON_A_LINE)
            return false;
    }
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
        if (has_room(remarks, &remark))
            *VEC_ADD(view->arena, remarks) = remark;
    }
}

static Remarks find_remarks(const View *view) {
    Remarks remarks = {0};
    read_remarks(&remarks, view, view->grade->tests.message, true);
    VEC_EACH (run, &view->grade->tests.runs) {
        read_remarks(&remarks, view, run->message, true);
        VEC_EACH (warning, &run->warnings)
            read_remarks(&remarks, view, *warning, false);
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
        tone = "part";
    }
    return tone;
}

static void add_line(Html *html, Arena *arena, const Remarks *remarks, const Excerpt *source,
                     int number, Bytes text) {
    const char *tone = tone_near(remarks, source, number, 0);
    if (tone)
        html_add(html, "<tr class=\"hit %s\">", tone);
    else
        html_add(html, "<tr>");
    html_add(html, "<th>%d<td>", excerpt_position(arena, source, number).line);
    html_text(html, text, LINE_BYTES);
    VEC_EACH (remark, remarks) {
        if (remark->place.source != source || remark->place.line != number)
            continue;
        html_add(html, "<tr class=\"hit remark %s\"><td><td>", tone);
        html_text(html, bytes_of(remark->text), REMARK_BYTES);
    }
}

// Once `room` lines are used up, only those around a remark are shown.
static void add_file(Html *html, size_t *room, Arena *arena, const Remarks *remarks,
                     const Excerpt *source) {
    size_t left_out = 0;
    bool in_gap = false;
    Bytes line, rest = source->text;
    html_add(html, "<div class=\"card flush\"><h3 class=\"file\">%s</h3><table class=\"code\">",
             source->name);
    for (int number = 1; bytes_next_line(&line, &rest); number++) {
        bool shown = *room || tone_near(remarks, source, number, CONTEXT);
        if (shown)
            add_line(html, arena, remarks, source, number, line);
        else if (!in_gap)
            html_add(html, "<tr><th>⋮<td>");
        *room -= *room > 0;
        left_out += !shown;
        in_gap = !shown;
    }
    html_add(html, "</table></div>\n");
    if (left_out)
        html_add(html, "<p class=\"muted\">%s left out.</p>", counted(arena, left_out, "line"));
}

void add_sources(Html *html, const View *view) {
    const Excerpts *sources = &view->student_report->sources;
    Remarks remarks = find_remarks(view);
    size_t room = MOST_LINES;
    if (view->grade->receipt.fixed_snapshot)
        html_add(html, "<p class=\"muted\">This is the hand-in as staff mended it.</p>");
    if (view->student_report->sources_lost)
        html_add(html, "<p class=\"muted\">The stored copy of this hand-in cannot be read.</p>");
    for (size_t i = 0; i < sources->count && i < MOST_FILES; i++)
        add_file(html, &room, view->arena, &remarks, &sources->items[i]);
    if (sources->count > MOST_FILES)
        html_add(html, "<p class=\"muted\">%s left out.</p>",
                 counted(view->arena, sources->count - MOST_FILES, "more file"));
}
