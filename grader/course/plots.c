// The items under a test's `plots`.
#include "course/keys.h"
#include "course/loader.h"

enum { MAX_PLOTS = 8, MAX_LINES = 8, MAX_COLUMN = 1000 };

static bool read_column(int *out, const Node *node, Error *error) {
    return node_int(out, node, 1, MAX_COLUMN, error);
}

static bool require_column(int *out, const Node *mapping, Error *error) {
    const Node *column;
    return node_require(&column, mapping, "column", error) && read_column(out, column, error);
}

static bool read_axis(PlotAxis *axis, const Node *node, const char *const *keys, Error *error) {
    static const char *const scales[] = {
        [SCALE_LINEAR] = "linear", [SCALE_LOG] = "log", [SCALE_LOG2] = "log2", NULL};
    const Node *label;
    int scale = SCALE_LINEAR;
    if (node->kind != NODE_MAPPING)
        return fail_at(error, node, "an axis is written as {column: 1, label: Size, unit: B}");
    if (!node_check_keys(node, keys, error) || !node_require(&label, node, "label", error) ||
        !node_string(&axis->label, label, error) ||
        !node_string(&axis->unit, node_get(node, "unit"), error) ||
        !node_choice(&scale, node_get(node, "scale"), scales, error))
        return false;
    axis->scale = (AxisScale)scale;
    return true;
}

static bool read_line(PlotLine *line, const Node *node, Error *error) {
    return require_column(&line->column, node, error) &&
           read_column(&line->error, node_get(node, "error"), error);
}

static bool read_named_lines(Plot *plot, Arena *arena, const Node *series, Error *error) {
    if (!series->items.count || series->items.count > MAX_LINES)
        return fail_at(error, series, "a plot has 1 to %d series", MAX_LINES);
    VEC_EACH (item, &series->items) {
        PlotLine *line = VEC_ADD(arena, &plot->lines);
        const Node *name;
        if (!node_check_keys(*item, KEYS("name", "column", "error"), error) ||
            !node_require(&name, *item, "name", error) || !node_string(&line->name, name, error) ||
            !read_line(line, *item, error))
            return false;
    }
    return true;
}

static bool read_lines(Plot *plot, Arena *arena, const Node *y, const Node *series, Error *error) {
    if (series && series->kind == NODE_MAPPING)
        return fail_at(error, series,
                       "series is a column's number, or a list of {name:, column:, error:}");
    if (!series || series->kind != NODE_LIST)
        return read_column(&plot->series_column, series, error) &&
               read_line(VEC_ADD(arena, &plot->lines), y, error);
    const Node *spare = node_get(y, "column") ? node_get(y, "column") : node_get(y, "error");
    if (spare)
        return fail_at(error, spare->key, "each series has its own \"%s\"; remove it from y",
                       spare->name);
    return read_named_lines(plot, arena, series, error);
}

static bool is_expected(const Run *run, const char *file) {
    VEC_EACH (expectation, &run->expectations)
        if (string_equal(expectation->file, file))
            return true;
    return false;
}

static bool read_source(Plot *plot, const Scope *scope, const Node *item, Error *error) {
    const Node *file = node_get(item, "file"), *rank = node_get(item, "rank");
    plot->rank = ALL_RANKS;
    if (!file)
        return node_int(&plot->rank, rank, 0, scope->run->ranks - 1, error);
    if (rank)
        return fail_at(error, rank->key, "a file belongs to no rank; remove \"rank\"");
    if (!fill(&plot->file, scope, file, FILL_NAME, error) ||
        !name_clean(&plot->file, scope->loader->arena, plot->file, file, error))
        return false;
    return is_expected(scope->run, plot->file) ||
           fail_at(error, file, "only files that an expectation reads are kept; add one for %s",
                   plot->file);
}

static bool read_text(const char **out, const Node *node, Error *error) {
    if (!node)
        return true;
    if (!node_string(out, node, error))
        return false;
    *out = string_equal(*out, "\\t") ? "\t" : *out;
    return (**out && !strpbrk(*out, "\r\n")) ||
           fail_at(error, node, "%s is one or more characters within a line", node->name);
}

static bool read_plot(Plot *plot, const Scope *scope, const Node *item, Error *error) {
    const Node *x, *y;
    if (item->kind != NODE_MAPPING)
        return fail_at(error, item, "a plot is a mapping with the axes \"x\" and \"y\"");
    if (!node_check_keys(
            item, KEYS("title", "file", "rank", "starts_with", "separator", "x", "y", "series"),
            error) ||
        !node_require(&x, item, "x", error) || !node_require(&y, item, "y", error) ||
        !read_axis(&plot->x, x, KEYS("column", "label", "unit", "scale"), error) ||
        !read_axis(&plot->y, y, KEYS("column", "error", "label", "unit", "scale"), error))
        return false;
    plot->title = plot->y.label;
    return node_string(&plot->title, node_get(item, "title"), error) &&
           require_column(&plot->x_column, x, error) &&
           read_lines(plot, scope->loader->arena, y, node_get(item, "series"), error) &&
           read_text(&plot->starts_with, node_get(item, "starts_with"), error) &&
           read_text(&plot->separator, node_get(item, "separator"), error) &&
           read_source(plot, scope, item, error);
}

bool load_plots(Run *run, Loader *loader, const Node *list, Error *error) {
    Scope scope = {loader, run, ALL_RANKS};
    Nodes items = node_items(loader->arena, list);
    if (items.count > MAX_PLOTS)
        return fail_at(error, list, "a test may have at most %d plots", MAX_PLOTS);
    VEC_EACH (item, &items)
        if (!charge(loader, *item, sizeof(Plot) + MAX_LINES * sizeof(PlotLine), error) ||
            !read_plot(VEC_ADD(loader->arena, &run->plots), &scope, *item, error))
            return false;
    return true;
}
