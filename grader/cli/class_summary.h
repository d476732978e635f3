// How a class stands, and what in it needs staff. Private to this folder.
#ifndef CLI_CLASS_SUMMARY_H
#define CLI_CLASS_SUMMARY_H

#include "cli/common.h"

typedef enum { SUMMARY_ALONE, SUMMARY_UNDER_TABLE } SummaryKind;

// Makes `*status` incomplete if any score is open, in doubt or out of date, and else leaves it.
bool write_class_summary(Status *status, SummaryKind kind, Store *store, const Task *task,
                         const Class *class, Error *error);

#endif
