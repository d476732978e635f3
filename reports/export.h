// A class's results for other programs, written one student at a time.
#ifndef REPORTS_EXPORT_H
#define REPORTS_EXPORT_H

#include "base/json.h"

#include <stdio.h>

typedef struct {
    const char *name;
    void (*begin)(FILE *out, const char *task);
    void (*add)(FILE *out, const json_t *result, size_t index);
    void (*end)(FILE *out);
} ExportFormat;

extern const ExportFormat export_json, export_csv;

#endif
