// A task's README.md as HTML that loads nothing and runs nothing.
#ifndef PAGES_STATEMENT_H
#define PAGES_STATEMENT_H

#include "base/error.h"
#include "html/html.h"

// Adds nothing if the folder has none. Pictures in the folder are embedded.
bool statement_read(Html *out, const char *folder, Error *error);

#endif
