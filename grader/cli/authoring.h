// What `init`, `new` and `import` share. Private to this folder.
#ifndef CLI_AUTHORING_H
#define CLI_AUTHORING_H

#include "author/sketch.h"
#include "base/shell.h"
#include "cli/common.h"

// Opens the course, and starts the task that the first operand names.
bool open_draft(Draft *draft, const Course **course, Call *call, Error *error);
bool read_counts(Strings *out, Call *call, const Option *option, Error *error);
// Lists what was made, then the notes, then `next`, which is commands one a line.
void report_draft(const Draft *draft, const char *root, const char *next);
// "pargrade", with the -C that this call had.
const char *invocation(Call *call);

#endif
