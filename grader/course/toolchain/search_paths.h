// What environment modules set, carried into the sandbox, which otherwise inherits nothing. A
// compiler from a module finds its libraries through these variables, and so do its programs.
// Private to this folder.
#ifndef TOOLCHAIN_SEARCH_PATHS_H
#define TOOLCHAIN_SEARCH_PATHS_H

#include "toolchain/toolchain.h"

// The variable's folders that a sandbox may see; none unless the machine lends its search paths.
Strings search_path_folders(const Machine *machine, const char *variable);
// Adds the variables to the toolchain's environment, and their folders and the machine's own
// mounts to its mounts.
void search_paths_lend(Toolchain *toolchain, const Machine *machine);

#endif
