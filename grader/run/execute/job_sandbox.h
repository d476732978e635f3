// What every job does with its sandbox. Private to this folder.
#ifndef EXECUTE_JOB_SANDBOX_H
#define EXECUTE_JOB_SANDBOX_H

#include "course/task.h"
#include "execute/job.h"
#include "sandbox/sandbox.h"
#include "toolchain/toolchain.h"
#include "toolchain/variables.h"

typedef struct {
    Sandbox *sandbox;
    const Site *site;
    Arena *arena;
    Limits limits;
    Variables variables; // {root}, {lent}, and what the job adds
    Strings environment; // the toolchain's, with placeholders still in it
} Box;

// The toolchain may be NULL. pargrade's own programs are lent as bin/.
SandboxPolicy box_policy(const Site *site, const Toolchain *toolchain, const Limits *limits,
                         const Artifacts *loans);
bool box_open(Box *out, const Site *site, const Toolchain *toolchain, const Limits *limits,
              const SandboxPolicy *policy, Error *error);
void box_dispose(Box *box);

// A path below the root, as programs inside see it.
const char *box_path(const Box *box, const char *path);
// Appends `words` with the box's placeholders filled in.
void box_fill(Strings *out, const Box *box, const Strings *words);
// A command with the box's environment and time limit.
SandboxCommand box_command(const Box *box, const Strings *argv);
// Runs one of our own tools. Unless it exits with 0, the error quotes what it said.
bool box_run_tool(Buf *output, Box *box, const Strings *argv, Error *error);

bool box_put_files(Box *box, const char *folder, const TaskFiles *files, Error *error);
// Copies a regular file to the job's artifacts. One that is absent or huge is an input error.
bool box_keep(Box *box, const char *path, const char *name, Error *error);
// The same for every file below a folder.
bool box_keep_folder(Box *box, const char *folder, Error *error);

// "timeout", "memory", "output", "disk" or "processes"; NULL if no limit ended the command.
const char *box_limit_hit(const SandboxOutcome *outcome);
// Records the limit, and whether a timeout may be the doing of other processes.
void box_record_limit(Evidence *evidence, const Box *box, const SandboxOutcome *outcome);
// How a command ended that should have exited with 0, and the end of its standard error.
const char *box_describe_failure(const Box *box, const SandboxOutcome *outcome);

Hasher box_key(const char *kind, const Toolchain *toolchain, const Limits *limits,
               const Artifacts *loans);

#endif
