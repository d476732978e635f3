// The part of `export` that fills a column of the instructor's own gradebook file.
#ifndef CLI_EXPORT_GRADEBOOK_H
#define CLI_EXPORT_GRADEBOOK_H

#include "cli/common.h"
#include "roster/gradebook.h"

extern const Option option_into, option_column, option_match, option_scale;

// Nothing is written if it fails.
bool export_gradebook(Status *status, Call *call, GradebookKind kind, Error *error);

#endif
