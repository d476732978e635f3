// The commands of a build. Private to this folder.
#ifndef EXECUTE_BUILD_COMMANDS_H
#define EXECUTE_BUILD_COMMANDS_H

#include "execute/build.h"
#include "execute/job_sandbox.h"

#define TREE_FOLDER "work/tree"
// A file for each call of a shim: the folder that it was called in, then the preprocessed text.
#define RECORDS_FOLDER "work/records"

typedef struct {
    VEC(Strings) steps;
    Strings executables;  // where the result may lie, relative to the sandbox's root
    Strings default_step; // make's or CMake's last step, without the task's target
} BuildCommands;

// May also put files into the box and add to its environment.
bool build_commands(BuildCommands *out, Box *box, const BuildOrder *order, Error *error);

// The tree's files that the toolchain compiles, spelled so that none looks like an option.
Strings build_units(Arena *arena, const BuildOrder *order);
// NULL for a unit that the tree does not hold under that very name.
const TreeFile *build_file_of_unit(const Spliced *tree, const char *unit);
// The one command of a direct build. `more` follows the units.
bool build_direct_command(Strings *out, const Box *box, const BuildOrder *order,
                          const Strings *units, const Strings *more, Error *error);
// The compiler with all flags but the linker's.
Strings build_compiler(const Box *box, const BuildOrder *order);
Strings build_link_flags(const Box *box, const BuildOrder *order);
// Appends the task's library as it is lent: its objects (".o") or its archive (".a").
bool build_library_files(Strings *out, const Box *box, const BuildOrder *order,
                         const char *extension, Error *error);

// Runs a command in the answer's folder.
bool build_run(SandboxOutcome *out, Box *box, const BuildOrder *order, const Strings *argv,
               Error *error);
// Tries the order's short cuts. Unless that ends in `*built`, the tree and the log are as before.
bool build_quickly(bool *built, bool *tried, Evidence *out, Buf *log, Box *box,
                   const BuildOrder *order, Error *error);
// Puts scripts in front of the compilers that `tool` may call.
bool build_put_shims(Box *box, const BuildOrder *order, const char *tool, Error *error);
// Keeps the table of sites for the counted program at this path, unless that has no lines.
bool build_keep_sites(Box *box, const BuildOrder *order, const char *program, Error *error);
void build_note_uses(Evidence *out, const NameUses *uses);
// Adds "uses" to the facts, after a build that succeeded.
bool build_find_uses(Evidence *out, Box *box, const BuildOrder *order, Error *error);

#endif
