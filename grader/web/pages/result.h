// A submission's receipt and its result, as far as it has come.
#ifndef PAGES_RESULT_H
#define PAGES_RESULT_H

#include "web/pages/card.h"

bool add_result(SubmissionView *view, Html *html, Exchange *exchange, const char *id, Error *error);
// "Hand-in", "Trial" or "Own run".
const char *submission_kind(const Submission *submission);
// Its points if they may be shown, and else why not.
void add_submission_points(Html *html, Arena *arena, const SubmissionView *view);

#endif
