// The folder through which the rank runners of a spread run and its head talk:
//
//     brief       what to run
//     ticket-N    rank N's node, then its variables, each ended by a NUL
//     ready-N     its box is made
//     crashed     a rank died of a signal, or ran into a limit
//     left        a rank ended without MPI_Finalize
//     report-N    how its box ended, and the files in it
//     over        the tickets may go
//
// Private to this folder.
#ifndef EXECUTE_SPREAD_FOLDER_H
#define EXECUTE_SPREAD_FOLDER_H

#include "execute/supervise.h"

// How long a rank waits for the others to be started.
enum { SPREAD_START_SECONDS = 120 };

typedef struct {
    SandboxPolicy policy;
    SandboxCommand command; // without its watch
    int ranks;
    const char *rank_variable;
    TaskFiles files;
    Strings wanted_files;
    const char *arguments; // the path of what belongs in probe/arguments
} Brief;

bool spread_write_brief(const char *folder, const Brief *brief, Error *error);
bool spread_read_brief(Brief *out, Arena *arena, const char *folder, Error *error);

// Adds NAME=value unless the name has a value.
void spread_add_setting(Strings *environment, Arena *arena, const char *setting);
// How many names start with `prefix`. Unlike a look for one file, NFS never answers it from memory.
int spread_count(const char *folder, const char *prefix);
bool spread_signal(const char *folder, const char *name, Error *error);
// What turns this node's monotonic clock into the time of day, which nodes agree on.
double spread_clock_offset(void);

// Stands for sandbox_run and observe. `command` is that for one machine, with its launcher.
bool spread_launch(Evidence *out, Box *box, const SandboxPolicy *policy,
                   const SandboxCommand *command, const RunOrder *order,
                   const Supervisor *supervisor, Error *error);

#endif
