// What the counted runs show: the advice, and a scaling curve for each test.
#include "pages/view.h"

#include "pages/chart.h"

#include <math.h>

enum { MOST_CURVES = 6 };

void add_speed_advice(Html *html, const View *view) {
    SpeedAdvices advice = result_advice(view->arena, &view->grade->tests);
    if (!advice.count)
        return;
    html_add(html, "<div class=\"card\"><p class=\"muted\">This costs no points. What matters most "
                   "comes first.</p><ol>");
    VEC_EACH (each, &advice) {
        html_add(html, "<li>");
        add_linked_text(html, view, advice_line(view->arena, each), SIZE_MAX);
        html_add(html, "</li>");
    }
    html_add(html, "</ol></div>");
}

static bool is_on_a_curve(const View *view, size_t index) {
    const RunDetail *detail = view_run_detail(view, index);
    return detail && detail->run && !detail->run->gpus &&
           view->grade->tests.runs.items[index].count.chain > 0;
}

// A run that is not marked by its count has no yardstick, and shows its parallelism.
static double height_of(const Run *run, const RunCount *count) {
    int shares = run_shares(run);
    return count->serial_work > 0 ? counted_measure(count, shares)
                                  : parallelism_of(count->work, count->chain) / shares;
}

static void add_run(Chart *chart, const Run *run, const RunCount *count) {
    RunCount reference = {.work = count->reference_work,
                          .chain = count->reference_chain,
                          .serial_work = count->serial_work};
    double workers = run->ranks * run->threads;
    chart_add_point(chart, 0, workers, height_of(run, count));
    if (reference.chain > 0)
        chart_add_point(chart, 1, workers, height_of(run, &reference));
}

static Chart start_chart(Arena *arena, const Run *run, const RunCount *count) {
    bool is_weak = run_scales_weakly(run);
    const char *measure = is_weak                  ? "Efficiency"
                          : count->serial_work > 0 ? "Speed-up"
                                                   : "Parallelism";
    Chart chart = {.arena = arena,
                   .title = is_weak ? "Weak scaling, counted" : "Strong scaling, counted",
                   .caption = name_of_work(arena, run),
                   .x = {.label = "Ranks × threads"},
                   .y = {.label = measure},
                   .whole_x = true};
    chart_add_series(&chart, "your program");
    chart_add_series(&chart, count->reference_chain > 0 ? "reference" : "");
    return chart;
}

void add_scaling(Html *html, const View *view) {
    const RunResults *runs = &view->grade->tests.runs;
    bool *taken = arena_alloc(view->arena, runs->count + 1);
    for (size_t first = 0, curves = 0; first < runs->count && curves < MOST_CURVES; first++) {
        if (taken[first] || !is_on_a_curve(view, first))
            continue;
        const Run *leader = view_run_detail(view, first)->run;
        Chart chart = start_chart(view->arena, leader, &runs->items[first].count);
        double most = 1;
        for (size_t i = first; i < runs->count; i++) {
            if (!is_on_a_curve(view, i) || !same_work(leader, view_run_detail(view, i)->run))
                continue;
            add_run(&chart, view_run_detail(view, i)->run, &runs->items[i].count);
            most = fmax(most, runs->items[i].ranks * runs->items[i].threads);
            taken[i] = true;
        }
        if (most == 1 || (!leader->speed && chart.series.items[0].points.count < 2))
            continue;
        chart_add_ideal(&chart, 1, most, run_scales_weakly(leader));
        chart_write(html, &chart);
        curves++;
    }
}
