// The formats that results are written in, by name. Private to this folder.
#ifndef CLI_FORMATS_H
#define CLI_FORMATS_H

#include "cli/command.h"
#include "reports/discretion.h"
#include "reports/export.h"

// Gradescope, Autolab or JUnit, which both `test` and `export` write; else NULL.
const ExportFormat *platform_format(const char *name);
// Whether standard error goes into the same file or pipe as the result, and so to the student.
bool errors_reach_platform(void);
// A platform shows a result to its student. Unless the call has --show-hidden, this takes out what
// is for staff, and remarks on the internal errors if the student will not read that too.
void prepare_for_platform(json_t *result, const Call *call, const Places *places);
// `known` is NULL-ended.
bool check_format(Call *call, const char *name, const char *const *known, Error *error);

#endif
