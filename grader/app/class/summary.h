// How a class stands, and what in it needs staff.
#ifndef APP_CLASS_SUMMARY_H
#define APP_CLASS_SUMMARY_H

#include "app/class/graded.h"
#include "app/status.h"

bool summary_make(ClassSummary *out, const Action *action, const GradedTask *graded, Error *error);

#endif
