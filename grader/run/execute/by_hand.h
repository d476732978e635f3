// A build and its runs laid out in a folder, with the commands that do them in the user's shell.
#ifndef EXECUTE_BY_HAND_H
#define EXECUTE_BY_HAND_H

#include "execute/build.h"
#include "execute/run.h"

typedef struct {
    const char *folder;  // absolute; it stands for a sandbox's root
    const char *sources; // the folder in which a debugger finds the lines that messages name
    const char *spliced; // the first file that is compiled
    const char *program; // an executable, or the folder of a hosted program
    const char *build;   // one line for a POSIX shell
} HandBuild;

typedef struct {
    const char *plain;
    const char *debugged; // the same under gdb, or NULL
} HandRun;

// Makes the order one for gdb: with all debug information, and not optimised. False if the
// toolchain is not known to take those flags.
bool by_hand_for_debugger(BuildOrder *order, Arena *arena);
// Builds nothing. The commands are the sandbox's.
bool by_hand_build(HandBuild *out, Arena *arena, const char *folder, const BuildOrder *order,
                   Error *error);
// Its input goes into a folder of that `name`. Of the order's program only `main` is used.
// `for_debugger` may be NULL.
bool by_hand_run(HandRun *out, Arena *arena, const HandBuild *build, const HandBuild *for_debugger,
                 const char *name, const RunOrder *order, Error *error);

#endif
