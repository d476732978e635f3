// One result, for a person to read.
#ifndef REPORTS_FEEDBACK_H
#define REPORTS_FEEDBACK_H

#include "reports/terminal.h"

void feedback_write(const Terminal *terminal, const json_t *result);
// Only the runs that did not pass, each line after `indent`.
void feedback_write_failures(const Terminal *terminal, const json_t *result, const char *indent);
// Adds a line for each step from the tests to the score. The text is not yet safe to show.
void feedback_describe_breakdown(Buf *out, const json_t *result, bool with_tests);

#endif
