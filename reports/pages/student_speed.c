// A card for each timed test: the speed-up beside the reference's and the ideal.
#include "pages/view.h"

#include "pages/chart.h"

#include <math.h>

enum { MOST_CARDS = 12 };

typedef VEC(const RunDetail *) Timings;

// A cadence's yardstick is the time of one batch, which a whole run cannot be set against.
static bool has_timing(const RunDetail *run_detail) {
    return run_detail && run_detail->seconds > 0 &&
           (run_detail->yardstick > 0 || run_detail->serial > 0) &&
           run_detail->run->speed->by != SPEED_BY_CADENCE;
}

bool same_work(const Run *left, const Run *right) {
    if (!string_equal(left->test, right->test))
        return false;
    for (size_t i = 0; i < left->params.count; i++)
        if (!string_equal(left->params.items[i].value, right->params.items[i].value))
            return false;
    return true;
}

static bool goes_by_gpus(const Run *run) {
    return run->gpus && run->speed->by == SPEED_BY_REFERENCE;
}

static double workers_of(const Run *run) {
    return goes_by_gpus(run) ? run->gpus : run->ranks * run->threads;
}

const char *name_of_work(Arena *arena, const Run *run) {
    Buf name = {0};
    buf_add_text(&name, run->test);
    VEC_EACH (param, &run->params)
        buf_format(&name, ", %s=%s", param->name, param->value);
    return buf_finish(&name, arena);
}

static void add_bar(Html *html, Arena *arena, const char *who, double seconds, double longest,
                    const char *tone) {
    html_add(html, "<tr><th scope=\"row\">%s</th><td class=\"bar\">", who);
    add_meter(html, seconds / longest, tone);
    html_add(html, "</td><td class=\"num\">%s</td></tr>", seconds_text(arena, seconds));
}

static void add_times(Html *html, Arena *arena, const RunDetail *timing) {
    double longest = fmax(fmax(timing->seconds, timing->yardstick), timing->serial);
    html_add(html,
             "<div class=\"card\"><h3>Time against the %s</h3><p class=\"muted\">%s</p>"
             "<table class=\"rates\">",
             timing->serial > 0 ? "serial program" : "reference", timing->run->label);
    add_bar(html, arena, "Your program", timing->seconds, longest, "own");
    add_bar(html, arena, "Reference", timing->yardstick, longest, "none");
    if (timing->serial > 0)
        add_bar(html, arena, "Serial program", timing->serial, longest, "none");
    html_add(html, "</table></div>\n");
}

// Against the reference, all is measured from the reference's time in the smallest shape.
static void add_curves(Html *html, Arena *arena, const Timings *timings, const RunDetail *smallest,
                       double most) {
    const Run *run = smallest->run;
    bool by_reference = run->speed->by == SPEED_BY_REFERENCE;
    bool is_weak = run_scales_weakly(run);
    Chart chart = {
        .arena = arena,
        .title = is_weak ? "Weak scaling" : "Speed-up",
        .caption = arena_format(arena, "%s; 1 is %s", name_of_work(arena, run),
                                by_reference ? "the reference in the smallest shape"
                                             : "your program on one core"),
        .x = {.label = goes_by_gpus(run) ? "GPUs" : "Cores (ranks × threads)"},
        .y = {.label = is_weak ? "Efficiency" : "Speed-up", .unit = is_weak ? NULL : "×"},
        .whole_x = true};
    chart_add_series(&chart, "your program");
    if (by_reference)
        chart_add_series(&chart, "reference");
    else
        chart_add_point(&chart, 0, 1, 1);
    VEC_EACH (each, timings) {
        double workers = workers_of((*each)->run);
        double base = by_reference ? smallest->yardstick : (*each)->yardstick;
        chart_add_point(&chart, 0, workers, base / (*each)->seconds);
        if (by_reference)
            chart_add_point(&chart, 1, workers, base / (*each)->yardstick);
    }
    chart_add_ideal(&chart, by_reference ? workers_of(run) : 1, most, is_weak);
    chart_write(html, &chart);
}

static void add_work(Html *html, Arena *arena, const Timings *timings, const RunDetail *smallest) {
    double most = 0;
    VEC_EACH (each, timings) {
        smallest = workers_of((*each)->run) < workers_of(smallest->run) ? *each : smallest;
        most = fmax(most, workers_of((*each)->run));
    }
    SpeedMeasure by = smallest->run->speed->by;
    if (!speed_needs_reference(by) ||
        (by == SPEED_BY_REFERENCE && most > workers_of(smallest->run)))
        add_curves(html, arena, timings, smallest, most);
    else
        VEC_EACH (each, timings)
            add_times(html, arena, *each);
}

void add_speed(Html *html, const View *view) {
    size_t count = view->student_report->run_details.count, cards = 0;
    bool *taken = arena_alloc(view->arena, count + 1);
    for (size_t first = 0; first < count && cards < MOST_CARDS; first++) {
        const RunDetail *leader = view_run_detail(view, first);
        if (taken[first] || !has_timing(leader))
            continue;
        Timings timings = {0};
        for (size_t i = first; i < count; i++) {
            const RunDetail *run_detail = view_run_detail(view, i);
            if (has_timing(run_detail) && same_work(leader->run, run_detail->run)) {
                *VEC_ADD(view->arena, &timings) = run_detail;
                taken[i] = true;
            }
        }
        add_work(html, view->arena, &timings, leader);
        cards++;
    }
}
