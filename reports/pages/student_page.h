// One student's page: a single file that needs nothing beside it.
#ifndef PAGES_STUDENT_PAGE_H
#define PAGES_STUDENT_PAGE_H

#include "pages/student_report.h"

typedef enum {
    FOR_STUDENT, // may be handed to its student
    FOR_STAFF,   // with all detail, and links within the report's folder
} PageReader;

void student_page_render(Buf *out, const StudentReport *student_report, const StudentView *view);
void staff_page_render(Buf *out, const StudentReport *student_report, const Grade *grade);

// How much a page of the site says of a result.
typedef enum {
    SHOW_OUTPUT, // of a trial's own run, which has no points
    SHOW_RUNS,   // that are decided so far
    SHOW_TESTS,  // with their notes
    SHOW_GRADE,  // and how the score came about
} Extent;

// For the site: the sections, without the statement.
void student_sections_write(Html *out, const StudentReport *student_report, const StudentView *view,
                            Extent extent);
void staff_sections_write(Html *out, const StudentReport *student_report, const Grade *grade);
// The line numbers in the code are the choices of the field `place` in the form `comment`.
void marking_sections_write(Html *code_out, Html *results, const StudentReport *student_report,
                            const Grade *grade);
// Within the report's folder; it is also a relative URL.
const char *student_page_path(Arena *arena, const char *id, PageReader reader);

#endif
