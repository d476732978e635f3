// Private to this folder.
#ifndef EXECUTE_RUN_VARIABLES_H
#define EXECUTE_RUN_VARIABLES_H

#include "execute/run.h"
#include "toolchain/variables.h"

// The placeholders that the shape, the limits and the program give.
void run_set_variables(Variables *variables, Arena *arena, const RunOrder *order,
                       const char *program_folder);

#endif
