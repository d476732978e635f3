// A plot that a test declares of its program's output. It is feedback, and decides no verdict.
#ifndef COURSE_PLOT_H
#define COURSE_PLOT_H

#include "base/vec.h"

typedef enum { SCALE_LINEAR, SCALE_LOG, SCALE_LOG2 } AxisScale;

typedef struct {
    const char *label;
    const char *unit; // or NULL
    AxisScale scale;
} PlotAxis;

// Columns are counted from 1; 0 is none.
typedef struct {
    const char *name; // NULL if it is the only one
    int column;
    int error; // half the length of the error bar
} PlotLine;

typedef struct Plot {
    const char *title;
    const char *file;        // one that the program wrote; NULL for its output
    int rank;                // or ALL_RANKS
    const char *starts_with; // what the lines to read begin with, or NULL
    const char *separator;   // NULL for runs of spaces and tabs
    PlotAxis x, y;
    int x_column;
    int series_column; // its text says which line a row belongs to
    VEC(PlotLine) lines;
} Plot;

typedef VEC(Plot) Plots;

#endif
