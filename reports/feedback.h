// One result, for a person to read.
#ifndef REPORTS_FEEDBACK_H
#define REPORTS_FEEDBACK_H

#include "base/error.h"
#include "reports/terminal.h"

void feedback_write(const Terminal *terminal, const Grade *grade);
// All that a student is sent as plain text.
bool feedback_as_text(Buf *out, const char *title, const StudentView *view, Error *error);
// Its notes, a line each.
void feedback_write_notes(const Terminal *terminal, const Grade *grade);
// Only the runs that did not pass, each line after `indent`.
void feedback_write_failures(const Terminal *terminal, const Result *result, const char *indent);
// Adds a line for each step from the tests to the score. The text is not yet safe to show.
void feedback_describe_breakdown(Buf *out, const Grade *grade, bool with_tests);
// Each with its place, its cost and the line that it is about.
void feedback_describe_comments(Buf *out, const Grade *grade);

#endif
