// A student report as one audience may see it, and the sections of a student's page.
#ifndef PAGES_VIEW_H
#define PAGES_VIEW_H

#include "pages/parts.h"
#include "pages/student_page.h"

typedef struct {
    Arena *arena;
    const StudentReport *student_report;
    bool for_staff;
    json_t *result; // with nothing that the audience must not read
    const json_t *runs;
} View;

View view_of(Arena *arena, const StudentReport *student_report, Audience audience);
void view_dispose(View *view);
// NULL if the audience gets only the run's verdict.
const RunDetail *view_run_detail(const View *view, size_t run);

void add_score(Html *html, const View *view);
void add_grid(Html *html, const View *view);
void add_runs(Html *html, const View *view);
void add_speed(Html *html, const View *view);
void add_sources(Html *html, const View *view);

#endif
