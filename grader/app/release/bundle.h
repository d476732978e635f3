// All that one student or team is given. The same results always give the same bytes.
#ifndef RELEASE_BUNDLE_H
#define RELEASE_BUNDLE_H

#include "pages/task_report.h"
#include "release/address.h"

// Starts as {0}.
typedef struct {
    Buf page, text;
} Bundle;

bool bundle_make(Bundle *out, const TaskReport *task_report, const Address *address, Error *error);
void bundle_dispose(Bundle *bundle);

#endif
