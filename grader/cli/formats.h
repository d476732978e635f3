// The formats that results are written in, by name. Private to this folder.
#ifndef CLI_FORMATS_H
#define CLI_FORMATS_H

#include "cli/command.h"
#include "reports/export.h"

// Gradescope, Autolab or JUnit, which both `test` and `export` write; else NULL.
const ExportFormat *platform_format(const char *name);
// `known` is NULL-ended.
bool check_format(Call *call, const char *name, const char *const *known, Error *error);

#endif
