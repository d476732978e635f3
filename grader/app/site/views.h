// Submissions and grades as their student may see them.
#ifndef APP_SITE_VIEWS_H
#define APP_SITE_VIEWS_H

#include "app/site/state.h"
#include "app/site_student.h"
#include "pages/student_page.h"
#include "splice/own_text.h"

// One student in one task.
typedef struct {
    GradedTask graded;
    const Member *member;
    Secrecy secrecy;
    Places places;
    Grade grade; // for staff: it must go through student_view
} Seat;

bool seat_read(Seat *seat, Visit *visit, Error *error);
// Only the newest of a team's or a student's equal hand-ins `may_count`.
SubmissionView seat_view(const Seat *seat, Arena *arena, const Submission *submission,
                         bool may_count);
// The seat must have been read in full.
bool seat_add_detail(Html *out, Seat *seat, Arena *arena, const Grade *grade, Extent extent,
                     PageReader reader, Error *error);
const char *member_called(const Member *member);
// Empty if it has no answer, or is not unpacked yet.
Excerpts submission_text(const Seat *seat, Arena *arena, const Submission *submission);

#endif
