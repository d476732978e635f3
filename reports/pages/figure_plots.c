// Reads the points of a declared plot from what a program printed.
#include "pages/figures.h"

#include "base/units.h"
#include "judge/judge.h"
#include "pages/chart.h"

#include <math.h>
#include <string.h>

enum { MOST_POINTS = 500, NAME_BYTES = 60, LONGEST_LINE = 16 * KIB };

static Strings split(Arena *arena, Bytes line, const char *separator) {
    Strings cells = {0};
    char *rest = arena_copy(arena, line.data, line.size);
    if (!separator)
        strings_split(arena, &cells, rest, " \t");
    while (separator && rest) {
        char *end = strstr(rest, separator);
        Bytes cell = bytes_trim((Bytes){rest, end ? (size_t)(end - rest) : strlen(rest)});
        *VEC_ADD(arena, &cells) = arena_copy(arena, cell.data, cell.size);
        rest = end ? end + strlen(separator) : NULL;
    }
    return cells;
}

static const char *cell_in(const Strings *cells, int column) {
    bool exists = cells->items && column > 0 && (size_t)column <= cells->count;
    return exists ? cells->items[column - 1] : "";
}

// NULL when the chart is full.
static Series *series_named(Chart *chart, const char *name) {
    VEC_EACH (series, &chart->series)
        if (!strncmp(series->name, name, NAME_BYTES))
            return series;
    if (chart->series.count == CHART_MOST_SERIES)
        return NULL;
    return chart_add_series(chart, arena_copy(chart->arena, name, strnlen(name, NAME_BYTES)));
}

// False if the point found no room.
static bool read_point(Chart *chart, const Plot *plot, const PlotLine *line, const Strings *cells) {
    Point point = {0};
    if (!parse_number(&point.x, cell_in(cells, plot->x_column)) ||
        !parse_number(&point.y, cell_in(cells, line->column)) || !chart_can_show(chart, point))
        return true;
    bool has_error = parse_number(&point.error, cell_in(cells, line->error));
    point.error = has_error && fabs(point.error) < CHART_LARGEST ? fabs(point.error) : 0;
    Series *series =
        series_named(chart, line->name ? line->name : cell_in(cells, plot->series_column));
    if (!series || series->points.count == MOST_POINTS)
        return false;
    *VEC_ADD(chart->arena, &series->points) = point;
    return true;
}

// Returns how many points were left out.
static size_t read_points(Chart *chart, const Plot *plot, Bytes text) {
    size_t left_out = 0;
    VEC_EACH (line, &plot->lines)
        if (line->name)
            series_named(chart, line->name);
    for (Bytes row; bytes_next_line(&row, &text);) {
        if (row.size > LONGEST_LINE ||
            (plot->starts_with && !bytes_start_with(bytes_trim(row), plot->starts_with)))
            continue;
        SCOPED(arena_dispose) Arena scratch = {0};
        Strings cells = split(&scratch, row, plot->separator);
        VEC_EACH (line, &plot->lines)
            left_out += !read_point(chart, plot, line, &cells);
    }
    return left_out;
}

static void add_plot(Html *html, const RunEvidence *run_evidence, const Plot *plot) {
    SCOPED(buf_dispose) Buf text = {0};
    Chart chart = {.arena = run_evidence->arena, .title = plot->title, .x = plot->x, .y = plot->y};
    Ruling absent;
    judge_subject(&text, &absent, run_evidence->arena,
                  &(Expectation){.file = plot->file, .rank = plot->rank}, run_evidence->evidence);
    size_t left_out = read_points(&chart, plot, buf_bytes(&text));
    chart.caption = left_out
                        ? arena_format(run_evidence->arena, "%s; %zu further points are left out",
                                       run_evidence->label, left_out)
                        : run_evidence->label;
    bool has_points = false;
    VEC_EACH (series, &chart.series)
        has_points = has_points || series->points.count;
    // A run that failed has its own message.
    if (has_points || run_evidence->verdict == VERDICT_PASSED)
        chart_write(html, &chart);
}

void add_plots(Html *html, const RunEvidence *run_evidence) {
    VEC_EACH (plot, &run_evidence->run->plots)
        add_plot(html, run_evidence, plot);
}
