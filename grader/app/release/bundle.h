// All that one student or team is given. The same results always give the same bytes.
#ifndef APP_RELEASE_BUNDLE_H
#define APP_RELEASE_BUNDLE_H

#include "app/class/graded.h"
#include "app/release/address.h"
#include "pages/task_report.h"

typedef struct {
    const GradedTask *graded;
    const TaskReport *report;
    bool reveals; // the hidden tests
} BundleSource;

// Starts as {0}.
typedef struct {
    Buf page, text;
} Bundle;

bool bundle_make(Bundle *out, const BundleSource *source, const Address *address, Error *error);
void bundle_dispose(Bundle *bundle);

#endif
