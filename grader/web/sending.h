// What the API and the form share in sending and in reading a submission.
#ifndef WEB_SENDING_H
#define WEB_SENDING_H

#include "app/site_student.h"
#include "web/exchange.h"

// The editor's text for a file is in a field of this name, followed by the file's.
#define SOURCE_FIELD "source:"
#define OWN_RUN_BUTTON "own"

// To the task in the route's first step. Files that were chosen win over the editor's text.
bool sending_submit(Submission *out, Exchange *exchange, Error *error);
// In the queue; 0 unless it waits.
bool sending_place(size_t *out, Exchange *exchange, const Submission *submission, Error *error);

#endif
