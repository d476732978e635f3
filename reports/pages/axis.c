#include "pages/axis.h"

#include "base/units.h"

#include <math.h>

static double base_of(AxisScale scale) {
    return scale == SCALE_LOG2 ? 2 : 10;
}

static double along(AxisScale scale, double value) {
    return scale == SCALE_LINEAR ? value : scale == SCALE_LOG2 ? log2(value) : log10(value);
}

// 1, 2 or 5 times a power of ten.
static double round_step(double rough) {
    double power = pow(10, floor(log10(rough))), leading = rough / power;
    return power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}

static const char *tick_text(Arena *arena, const PlotAxis *declared, double value) {
    if (declared->scale == SCALE_LOG2 && string_equal(declared->unit, "B") && value >= 1 &&
        value < 1e15)
        return format_size(arena, (size_t)value);
    return arena_format(arena, "%.6g", value + 0.0);
}

// Marks have six digits, so values that differ by less lie on one line.
static void widen_linear(double *least, double *most) {
    if (*least > 0 && *least < *most / 2)
        *least = 0;
    double size = fmax(fabs(*least), fabs(*most));
    if (*most - *least > fmax(size * 1e-4, 1e-100))
        return;
    double margin = size > 1e-100 ? size / 2 : 1;
    *least = *least >= 0 ? 0 : *least - margin;
    *most += margin;
}

Axis axis_fit(Arena *arena, const PlotAxis *declared, double least, double most, int marks,
              bool whole) {
    bool linear = declared->scale == SCALE_LINEAR;
    if (linear)
        widen_linear(&least, &most);
    double low = along(declared->scale, least), high = along(declared->scale, most);
    double step = linear ? round_step((high - low) / marks) : ceil((high - low) / marks);
    step = whole || !linear ? fmax(step, 1) : step;
    double first = floor(low / step + 1e-9), last = fmax(ceil(high / step - 1e-9), first + 1);
    Axis axis = {.scale = declared->scale, .low = first * step, .high = last * step};
    for (int i = 0; i <= (int)(last - first); i++) {
        double mark = (first + i) * step;
        double value = linear ? mark : pow(base_of(axis.scale), mark);
        *VEC_ADD(arena, &axis.ticks) = (Tick){value, tick_text(arena, declared, value)};
    }
    axis.title = declared->unit ? arena_format(arena, "%s (%s)", declared->label, declared->unit)
                                : declared->label;
    return axis;
}

double axis_position(const Axis *axis, double value) {
    if (axis->scale != SCALE_LINEAR && value <= 0)
        return 0;
    return fmin(fmax((along(axis->scale, value) - axis->low) / (axis->high - axis->low), 0), 1);
}
