// Makes and tries, once for a task and a machine, what lets its direct builds take less time:
// the head's includes precompiled, and a library's inline functions compiled. The linker is always
// the usual one: another lays variables out differently, which decides what a stray write hits.
#ifndef EXECUTE_BUILD_SHORTCUTS_H
#define EXECUTE_BUILD_SHORTCUTS_H

#include "execute/build.h"

// The files of the job's folder. A short cut that does not work here leaves none.
#define SHORTCUT_HEADER "head.h"
#define SHORTCUT_PRECOMPILED SHORTCUT_HEADER ".gch"
#define SHORTCUT_OBJECT "prebuilt.o"

// Whether such a build could take any short cut.
bool build_has_shortcuts(const BuildOrder *order);
// `order` is that of the tree with empty answers, so no student's text has a part in it.
Job build_shortcuts_job(const BuildOrder *order);

#endif
