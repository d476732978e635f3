// One student's page: a single file that needs nothing beside it.
#ifndef PAGES_STUDENT_PAGE_H
#define PAGES_STUDENT_PAGE_H

#include "pages/student_report.h"

typedef enum {
    FOR_STUDENT, // may be handed to its student
    FOR_STAFF,   // with all detail, and links within the report's folder
} PageReader;

void student_page_render(Buf *out, const StudentReport *student_report, const StudentView *view);
// For a page of the server: the tabs and the sections, without the statement.
void student_sections_write(Html *out, const StudentReport *student_report,
                            const StudentView *view);
void staff_page_render(Buf *out, const StudentReport *student_report, const Grade *grade);
// Within the report's folder; it is also a relative URL.
const char *student_page_path(Arena *arena, const char *id, PageReader reader);

#endif
