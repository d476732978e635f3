// The range and the marks of one axis of a chart.
#ifndef PAGES_AXIS_H
#define PAGES_AXIS_H

#include "course/plot.h"

typedef struct {
    double value;
    const char *text;
} Tick;

typedef struct {
    AxisScale scale;
    double low, high; // exponents on a logarithmic scale
    VEC(Tick) ticks;
    const char *title; // with the unit
} Axis;

// Covers the values from `least` to `most`, with about `marks` marks. With `whole`, they are whole.
Axis axis_fit(Arena *arena, const PlotAxis *declared, double least, double most, int marks,
              bool whole);
// From 0 to 1; a value beyond the axis lies at its end.
double axis_position(const Axis *axis, double value);

#endif
