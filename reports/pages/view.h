// A student report as one reader may see it, and the sections of a student's page.
#ifndef PAGES_VIEW_H
#define PAGES_VIEW_H

#include "pages/student_page.h"
#include "parts/parts.h"

typedef struct {
    Arena *arena;
    const StudentReport *student_report;
    bool for_staff;
    const Grade *grade; // with nothing that the reader must not see
    bool for_marking;   // a line can be chosen for a comment
} View;

// NULL if the reader gets only the run's verdict.
static inline const RunDetail *view_run_detail(const View *view, size_t run) {
    return view->grade->tests.runs.items[run].withheld
               ? NULL
               : &view->student_report->run_details.items[run];
}

void add_notes(Html *html, const View *view);
void add_score(Html *html, const View *view);
void add_grid(Html *html, const View *view);
void add_runs(Html *html, const View *view);
void add_speed(Html *html, const View *view);
// Whether two runs differ only in their shape; and a name for all such.
bool same_work(const Run *left, const Run *right);
const char *name_of_work(Arena *arena, const Run *run);
void add_speed_advice(Html *html, const View *view);
void add_scaling(Html *html, const View *view);
void add_comments(Html *html, const View *view);
// Text in which each place in the student's code is a link to its line.
void add_linked_text(Html *html, const View *view, const char *text, size_t limit);
void add_sources(Html *html, const View *view);

#endif
