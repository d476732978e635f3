// What `grade`, `watch`, `status` and `show` print alike. Private to this folder.
#ifndef CLI_CLASS_SUMMARY_H
#define CLI_CLASS_SUMMARY_H

#include "app/status.h"

typedef enum { SUMMARY_ALONE, SUMMARY_UNDER_TABLE } SummaryKind;

// Makes `*ending` incomplete if the class is unsettled, and else leaves it.
void write_class_summary(Ending *ending, SummaryKind kind, const ClassSummary *summary);
// Under `heading`, one line for each file.
void write_file_list(const char *heading, const FileList *list);

#endif
