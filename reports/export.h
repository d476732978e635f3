// A class's results for other programs, written one student at a time.
#ifndef REPORTS_EXPORT_H
#define REPORTS_EXPORT_H

#include "model/grade.h"
#include <stdio.h>

typedef struct {
    const char *name;
    void (*begin)(FILE *out, const char *task); // may be NULL, as may `end`
    void (*add)(FILE *out, const Grade *grade, size_t index);
    void (*end)(FILE *out);
    bool one_student;  // it holds no more than one result
    bool for_students; // a platform shows it to them
    bool takes_totals;
} ExportFormat;

extern const ExportFormat export_json, export_csv, export_gradescope, export_autolab, export_junit;

// NULL if there is none.
const ExportFormat *export_format_named(const char *name);
void export_begin(FILE *out, const ExportFormat *format, const char *task);
void export_end(FILE *out, const ExportFormat *format);
// The first line of `text` as a CSV field that no spreadsheet runs.
void export_csv_text(FILE *out, const char *text);
// Adds the verdict, message and warnings of a run, as lines.
void export_describe(Buf *out, const RunResult *run);

#endif
