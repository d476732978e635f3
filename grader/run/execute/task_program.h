// Runs a task's generator or checker, each in a sandbox of its own.
#ifndef EXECUTE_TASK_PROGRAM_H
#define EXECUTE_TASK_PROGRAM_H

#include "execute/run.h"

// A program of the task's, ready to start.
typedef struct {
    const char *name;           // its source file, for messages
    const Toolchain *toolchain; // that built it; NULL for a script
    Artifact artifact;          // lent as "program": the built folder, or the script itself
    Strings args;
} Helper;

// The interpreter for a script; NULL for a source file.
const char *helper_interpreter(const char *name);

// The artifacts are the files that it wrote, and what it printed under this name.
#define GENERATED_INPUT ".input"
Job generate_job(const Helper *generator);

typedef struct {
    Helper checker;
    const RunInput *input;
    Bytes answer, output;
} CheckOrder;

// The evidence has "accepted", and the checker's "message" attached.
Job check_job(const CheckOrder *order);

#endif
