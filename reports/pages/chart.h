// Charts as inline SVG.
#ifndef PAGES_CHART_H
#define PAGES_CHART_H

#include "course/plot.h"
#include "html/html.h"

enum { CHART_MOST_SERIES = 8 };
#define CHART_LARGEST 1e100

typedef struct {
    double x, y;
    double error; // half the length of its bar
} Point;

typedef struct {
    const char *name;
    bool is_guide; // a dashed line to compare with
    VEC(Point) points;
} Series;

typedef struct {
    Arena *arena;
    const char *title, *caption;
    PlotAxis x, y;
    bool whole_x;
    VEC(Series) series;
} Chart;

// The address holds until the next one is added.
Series *chart_add_series(Chart *chart, const char *name);
void chart_add_point(Chart *chart, size_t series, double x, double y);
// A guide from 1 at `least`: it grows with x, or for weak scaling stays level.
void chart_add_ideal(Chart *chart, double least, double most, bool is_weak);
bool chart_can_show(const Chart *chart, Point point);
// A card with the lines, a legend, and the values as a table. Sorts the points.
void chart_write(Html *html, Chart *chart);

// Bars side by side, from 0 to `most` on the x axis.
void chart_write_histogram(Html *html, Arena *arena, const size_t *counts, size_t bars,
                           double most);

#endif
