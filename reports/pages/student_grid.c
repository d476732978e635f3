// Tests by shapes, each run a badge that leads to its feedback.
#include "pages/view.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_COLUMNS = 12 };

typedef enum { RANKS, THREADS, GPUS, DIMENSIONS } Dimension;

typedef struct {
    int64_t counts[DIMENSIONS];
} Shape;

typedef VEC(Shape) Shapes;

static Shape shape_of(const RunResult *run) {
    return (Shape){{run->ranks, run->threads, run->gpus}};
}

static int compare_shapes(const void *left, const void *right) {
    const int64_t *a = ((const Shape *)left)->counts, *b = ((const Shape *)right)->counts;
    for (int i = 0; i < DIMENSIONS; i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}

// None if there are too many for a column each.
static Shapes find_shapes(const View *view) {
    Shapes shapes = {0};
    VEC_EACH (run, &view->grade->tests.runs) {
        Shape shape = shape_of(run);
        if (shapes.count &&
            bsearch(&shape, shapes.items, shapes.count, sizeof shape, compare_shapes))
            continue;
        if (shapes.count == MOST_COLUMNS)
            return (Shapes){0};
        *VEC_ADD(view->arena, &shapes) = shape;
        qsort(shapes.items, shapes.count, sizeof shape, compare_shapes);
    }
    return shapes;
}

static const char *shape_title(Arena *arena, const Shapes *shapes, const Shape *shape) {
    static const char *const nouns[] = {"rank", "thread", "GPU"};
    Buf title = {0};
    for (int i = 0; i < DIMENSIONS; i++) {
        bool matters = false;
        VEC_EACH (other, shapes)
            matters = matters || other->counts[i] > (i == GPUS ? 0 : 1);
        if (matters)
            buf_format(&title, "%s%s", title.size ? ", " : "",
                       counted(arena, (size_t)shape->counts[i], nouns[i]));
    }
    return title.size ? buf_finish(&title, arena) : "Result";
}

// What its label says beyond the test's name and the column.
static const char *distinction(const RunResult *run, bool has_column) {
    const char *label = run->label;
    const char *rest = label + strnlen(label, strlen(run->test));
    while (has_column && string_starts_with(rest, ", ") && rest[2] >= '0' && rest[2] <= '9')
        rest += 2 + strcspn(rest + 2, ",");
    return rest + strspn(rest, ", ");
}

static void add_badge(Html *html, const View *view, size_t index, bool has_column) {
    const RunResult *run = &view->grade->tests.runs.items[index];
    const char *more = distinction(run, has_column);
    Verdict verdict = run->verdict;
    bool linked = view_run_detail(view, index) != NULL;
    html_add(html, "<%s class=\"badge %s\"", linked ? "a" : "span", tone_class(verdict));
    if (linked)
        html_add(html, " href=\"#in-run-%zu\"", index + 1);
    html_add(html, ">%s%s%s</%s>", more, more[0] ? ": " : "", verdict_words(verdict),
             linked ? "a" : "span");
}

static void add_points(Html *html, const View *view, size_t first, size_t end) {
    double earned = 0, most = 0;
    bool incomplete = false;
    for (size_t i = first; i < end; i++) {
        const RunResult *run = &view->grade->tests.runs.items[i];
        earned += run->earned;
        most += run->max_score;
        incomplete = incomplete || !verdict_is_final(run->verdict);
    }
    html_add(html, "<td class=\"num\">%s <span class=\"muted\">/ %s</span></td>",
             incomplete ? "incomplete" : rough_points(view->arena, earned),
             rough_points(view->arena, most));
}

static void add_test(Html *html, const View *view, const Shapes *shapes, size_t first, size_t end) {
    const RunResult *run = &view->grade->tests.runs.items[first];
    html_add(html, "<tr><th scope=\"row\">%s", run->test);
    if (run->extra)
        html_add(html, " <span class=\"badge\">extra credit</span>");
    if (view->student_report->run_details.items[first].withheld)
        html_add(html, " <span class=\"badge\">hidden</span>");
    html_add(html, "</th>");
    for (size_t column = 0; column < shapes->count || !column; column++) {
        html_add(html, "<td>");
        for (size_t i = first; i < end; i++) {
            Shape shape = shape_of(&view->grade->tests.runs.items[i]);
            if (!shapes->count || !compare_shapes(&shape, &shapes->items[column]))
                add_badge(html, view, i, shapes->count);
        }
        html_add(html, "</td>");
    }
    add_points(html, view, first, end);
    html_add(html, "</tr>\n");
}

static size_t end_of_test(const View *view, size_t first) {
    const RunResults *runs = &view->grade->tests.runs;
    size_t end = first + 1;
    while (end < runs->count && string_equal(runs->items[end].test, runs->items[first].test))
        end++;
    return end;
}

void add_grid(Html *html, const View *view) {
    if (!view->grade->tests.ran)
        return;
    Shapes shapes = find_shapes(view);
    begin_table(html, "Tests");
    html_add(html, "<table class=\"grid\"><thead><tr><th scope=\"col\">Test</th>");
    for (size_t i = 0; i < shapes.count; i++)
        html_add(html, "<th scope=\"col\">%s</th>",
                 shape_title(view->arena, &shapes, &shapes.items[i]));
    if (!shapes.count)
        html_add(html, "<th scope=\"col\">Runs</th>");
    html_add(html, "<th scope=\"col\" class=\"num\">Points</th></tr></thead><tbody>");
    bool withheld = false;
    for (size_t first = 0, end; first < view->grade->tests.runs.count; first = end) {
        end = end_of_test(view, first);
        add_test(html, view, &shapes, first, end);
        withheld = withheld || !view_run_detail(view, first);
    }
    end_table(html);
    if (withheld)
        html_add(html, "<p class=\"muted\">A hidden test gives only its verdict.</p>");
}
