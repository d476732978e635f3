#include "pages/chart.h"

#include "pages/axis.h"
#include "parts/parts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 560, HEIGHT = 310, TOP = 16, RIGHT = 34, BOTTOM = 54, TITLE_ROOM = 36, LETTER = 9 };
enum { MARKS = 5, MOST_MARKERS = 60 };

typedef struct {
    Axis x, y;
    double left;
} Frame;

Series *chart_add_series(Chart *chart, const char *name) {
    Series *series = VEC_ADD(chart->arena, &chart->series);
    series->name = name;
    return series;
}

void chart_add_point(Chart *chart, size_t series, double x, double y) {
    *VEC_ADD(chart->arena, &chart->series.items[series].points) = (Point){x, y, 0};
}

void chart_add_ideal(Chart *chart, double least, double most, bool is_weak) {
    chart_add_series(chart, "ideal")->is_guide = true;
    chart_add_point(chart, chart->series.count - 1, least, 1);
    chart_add_point(chart, chart->series.count - 1, most, is_weak ? 1 : most / least);
}

static bool fits(const PlotAxis *axis, double value) {
    return fabs(value) < CHART_LARGEST &&
           (axis->scale == SCALE_LINEAR || value > 1 / CHART_LARGEST);
}

bool chart_can_show(const Chart *chart, Point point) {
    return fits(&chart->x, point.x) && fits(&chart->y, point.y);
}

static double across(const Frame *frame, double x) {
    return frame->left + axis_position(&frame->x, x) * (WIDTH - RIGHT - frame->left);
}

static double down(const Frame *frame, double y) {
    return HEIGHT - BOTTOM - axis_position(&frame->y, y) * (HEIGHT - BOTTOM - TOP);
}

static void begin_frame(Html *html, Frame *frame, const char *description) {
    frame->left = 0;
    VEC_EACH (tick, &frame->y.ticks)
        frame->left = fmax(frame->left, TITLE_ROOM + LETTER * (double)strlen(tick->text));
    html_add(html, "<svg class=\"chart\" viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\">",
             WIDTH, HEIGHT, description);
    VEC_EACH (tick, &frame->y.ticks)
        html_add(html,
                 "<path class=\"rule\" d=\"M%.1f %.1fH%d\"/>"
                 "<text class=\"end\" x=\"%.1f\" y=\"%.1f\" dy=\".35em\">%s</text>",
                 frame->left, down(frame, tick->value), WIDTH - RIGHT, frame->left - 8,
                 down(frame, tick->value), tick->text);
    VEC_EACH (tick, &frame->x.ticks)
        html_add(html, "<path class=\"axis\" d=\"M%.1f %dv5\"/><text x=\"%.1f\" y=\"%d\">%s</text>",
                 across(frame, tick->value), HEIGHT - BOTTOM, across(frame, tick->value),
                 HEIGHT - BOTTOM + 22, tick->text);
    html_add(html,
             "<path class=\"axis\" d=\"M%.1f %dH%d\"/><text x=\"%.1f\" y=\"%d\">%s</text>"
             "<text transform=\"translate(14 %d) rotate(-90)\">%s</text>",
             frame->left, HEIGHT - BOTTOM, WIDTH - RIGHT, (frame->left + WIDTH - RIGHT) / 2,
             HEIGHT - 8, frame->x.title, (TOP + HEIGHT - BOTTOM) / 2, frame->y.title);
}

// Shapes tell series apart where colours do not.
static void add_marker(Html *html, size_t series, double x, double y) {
    static const char *const shapes[] = {"m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0", "m-3-3h6v6h-6z",
                                         "m0-4l4 7h-8z", "m0-4l4 4l-4 4l-4-4z"};
    html_add(html, "<path d=\"M%.1f %.1f%s\"/>", x, y, shapes[series % COUNT_OF(shapes)]);
}

static void begin_series(Html *html, const Series *series, size_t index) {
    if (series->is_guide)
        html_add(html, "<g class=\"series guide\">");
    else
        html_add(html, "<g class=\"series s%zu\">", index);
}

static void add_series(Html *html, const Frame *frame, const Series *series, size_t index) {
    begin_series(html, series, index);
    html_add(html, "<polyline points=\"");
    VEC_EACH (point, &series->points)
        html_add(html, "%.1f,%.1f ", across(frame, point->x), down(frame, point->y));
    html_add(html, "\"/>");
    VEC_EACH (point, &series->points) {
        double x = across(frame, point->x);
        if (point->error > 0)
            html_add(html, "<path class=\"error\" d=\"M%.1f %.1fh8m-4 0V%.1fm-4 0h8\"/>", x - 4,
                     down(frame, point->y - point->error), down(frame, point->y + point->error));
        if (!series->is_guide && series->points.count <= MOST_MARKERS)
            add_marker(html, index, x, down(frame, point->y));
    }
    html_add(html, "</g>");
}

static void add_legend(Html *html, const Chart *chart) {
    html_add(html, "<ul class=\"legend\">");
    for (size_t i = 0; i < chart->series.count; i++) {
        const Series *series = &chart->series.items[i];
        if (!series->name[0])
            continue;
        html_add(html, "<li><svg width=\"26\" height=\"12\" aria-hidden=\"true\">");
        begin_series(html, series, i);
        html_add(html, "<polyline points=\"0,6 26,6\"/>");
        if (!series->is_guide)
            add_marker(html, i, 13, 6);
        html_add(html, "</g></svg>%s</li>", series->name);
    }
    html_add(html, "</ul>");
}

static void add_values(Html *html, const Chart *chart, const Frame *frame) {
    html_add(html,
             "<details class=\"more\"><summary>Values</summary><div class=\"scroll\"><table><thead>"
             "<tr><th>Series</th><th class=\"num\">%s</th><th class=\"num\">%s</th></tr></thead>",
             frame->x.title, frame->y.title);
    VEC_EACH (series, &chart->series) {
        VEC_EACH (point, &series->points) {
            html_add(html, "<tr><td>%s<td class=\"num\">%.9g<td class=\"num\">%.4g", series->name,
                     point->x, point->y);
            if (point->error > 0)
                html_add(html, " ± %.3g", point->error);
        }
    }
    html_add(html, "</table></div></details>");
}

static int compare_points(const void *left, const void *right) {
    const Point *a = left, *b = right;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

// False if there is no point.
static bool fit_frame(Frame *out, const Chart *chart) {
    Point least = {INFINITY, INFINITY, 0}, most = {-INFINITY, -INFINITY, 0};
    VEC_EACH (series, &chart->series) {
        VEC_EACH (point, &series->points) {
            double low = point->y - point->error;
            least = (Point){fmin(least.x, point->x),
                            fmin(least.y, fits(&chart->y, low) ? low : point->y), 0};
            most = (Point){fmax(most.x, point->x), fmax(most.y, point->y + point->error), 0};
        }
    }
    if (least.x > most.x)
        return false;
    out->x = axis_fit(chart->arena, &chart->x, least.x, most.x, MARKS, chart->whole_x);
    out->y = axis_fit(chart->arena, &chart->y, least.y, most.y, MARKS, false);
    return true;
}

void chart_write(Html *html, Chart *chart) {
    Frame frame;
    html_add(html, "<div class=\"card\"><h3>%s</h3><p class=\"muted\">%s</p>", chart->title,
             chart->caption);
    if (!fit_frame(&frame, chart)) {
        html_add(html, "<p>The output has no line with numbers to plot.</p></div>\n");
        return;
    }
    begin_frame(html, &frame,
                arena_format(chart->arena, "%s by %s. The values follow as a table.", frame.y.title,
                             frame.x.title));
    for (size_t i = 0; i < chart->series.count; i++) {
        Series *series = &chart->series.items[i];
        if (series->points.count)
            qsort(series->points.items, series->points.count, sizeof(Point), compare_points);
        add_series(html, &frame, series, i);
    }
    html_add(html, "</svg>");
    add_legend(html, chart);
    add_values(html, chart, &frame);
    html_add(html, "</div>\n");
}

void chart_write_histogram(Html *html, Arena *arena, const size_t *counts, size_t bars,
                           double most) {
    SCOPED(buf_dispose) Buf description = {0};
    Frame frame = {.x = {.high = most, .title = "Score (points)"}};
    double step = most / (double)bars, tallest = 1;
    buf_add_text(&description, "Students by score.");
    for (size_t i = 0; i < bars; i++) {
        tallest = fmax(tallest, (double)counts[i]);
        buf_format(&description, " %zu from %.4g.", counts[i], (double)i * step);
    }
    for (size_t i = 0; i <= bars; i += 2)
        *VEC_ADD(arena, &frame.x.ticks) =
            (Tick){(double)i * step, arena_format(arena, "%.4g", (double)i * step)};
    frame.y = axis_fit(arena, &(PlotAxis){.label = "Students"}, 0, tallest * 1.1, MARKS, true);
    begin_frame(html, &frame, buf_text(&description));
    for (size_t i = 0; i < bars; i++) {
        double left = across(&frame, (double)i * step), top = down(&frame, (double)counts[i]);
        double width = across(&frame, (double)(i + 1) * step) - left;
        if (counts[i])
            html_add(html,
                     "<rect class=\"bar\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" "
                     "rx=\"2\"/><text class=\"strong\" x=\"%.1f\" y=\"%.1f\">%zu</text>",
                     left + 2, top, width - 4, HEIGHT - BOTTOM - top, left + width / 2, top - 6,
                     counts[i]);
    }
    html_add(html, "</svg>");
}
