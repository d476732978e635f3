// Who is in a class: from a roster that is given, or from the one that is remembered. Private to
// this folder.
#ifndef CLI_ENROLMENT_H
#define CLI_ENROLMENT_H

#include "cli/common.h"

bool enrolment_read(Class *out, Call *call, const Task *task, const char *path, Error *error);
// `class` holds the roster that was given, or is {0}. The remembered one is read anew, so that
// edits to it count.
bool enrolment_recall(Class *class, Call *call, Store *store, const Task *task, Error *error);

#endif
