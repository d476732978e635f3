// A box for untrusted programs. It knows nothing of grades.
//
// Inside, under sandbox_root():
//   work/   writable, at most `disk` bytes; commands start here
//   log/    writable, with room for a little more than `output` bytes
//   probe/  writable, for records that are mapped into memory
//   lent/   read-only: the policy's loans
// None of it is on the host's disk, so a killed grader leaves nothing behind. /tmp and /dev/shm are
// writable too, and are emptied after each command. docs/security.md states every limit.
#ifndef SANDBOX_SANDBOX_H
#define SANDBOX_SANDBOX_H

#include "base/error.h"
#include "base/vec.h"

// A host file or folder that is seen as lent/NAME, even if only the grader's user can reach it.
typedef struct {
    const char *name, *path;
} SandboxLoan;

// A limit of 0 takes a default. Mounts and masks that do not exist are passed over.
typedef struct {
    bool unsandboxed; // no isolation, in a temporary folder; limits still hold where they can
    // The host's network in place of a loopback of its own, and the grader's user and group
    // numbers, which a PMIx server asks of its clients. They bring no further rights.
    bool shares_network;
    Strings mounts;  // host paths beyond the system's own, read-only under the same name
    Strings masks;   // host folders that look empty, should they lie under a mounted one
    Strings devices; // device nodes
    VEC(SandboxLoan) loans;
    VEC(int) cores; // the only cores that it may use; empty for any
    size_t memory;  // all processes together, with the files that they write
    size_t disk, output, stack;
    size_t shared_memory; // the size of /dev/shm, and of probe/
    int processes;        // threads count too
} SandboxPolicy;

typedef struct Sandbox Sandbox;

#define SANDBOX_TICK 0.025 // seconds

typedef struct {
    Strings argv;        // argv[0] is searched in the PATH of `environment`
    Strings environment; // NAME=value; nothing is inherited. PATH, HOME and TMPDIR have defaults.
    const char *folder;  // relative to the root; NULL for "work"
    const char *input;   // standard input, relative to the root; NULL for none
    double timeout;      // wall time; 0 for a minute
    // Above 1, time lost to other processes is given back, up to this multiple of the timeout.
    double stretch;
    // Unless 0, every process of an isolated box gets this signal once the time is up, and a moment
    // to answer it. The ending is settled by then.
    int parting_signal;
    bool is_timed; // `lost_seconds` matters even if it ends long before the timeout
    // Called while the command runs. Returning true stops it. The next call comes after `*pause`,
    // which is SANDBOX_TICK unless it sets another.
    bool (*watch)(double *pause, Sandbox *sandbox, void *context);
    void *watch_context;
} SandboxCommand;

typedef enum {
    SANDBOX_EXITED,
    SANDBOX_SIGNALLED,
    SANDBOX_STOPPED, // by `watch`
    SANDBOX_TIMEOUT,
    SANDBOX_MEMORY_LIMIT,
    SANDBOX_OUTPUT_LIMIT, // the command's own output and the files in log/, together
    SANDBOX_DISK_LIMIT,
    SANDBOX_PROCESS_LIMIT,
} SandboxEnding;

typedef struct {
    SandboxEnding ending;
    int status;          // the exit code or the signal
    double seconds;      // wall time, taken outside
    double cpu_seconds;  // of all its processes
    double lost_seconds; // of the wall time, what it would have saved alone on the machine
    size_t peak_memory;
    // The kernel killed some process on the machine for memory, and it may have been in this box.
    bool kill_in_doubt;
    Buf output, errors; // untrusted; at most the policy's `output` bytes
} SandboxOutcome;

// Call once before forking workers. With a delegated cgroup v2, the process steps down into a group
// of its own so that boxes can have theirs; without this call, the watchdog holds the limits there.
void sandbox_prepare(void);
// Whether each unsandboxed box is to run as a user of its own; see own_user.h.
bool sandbox_changes_users(void);

// False from any of these is the sandbox's own fault. What a program does is in the outcome.
bool sandbox_new(Sandbox **out, const SandboxPolicy *policy, Error *error);
void sandbox_dispose(Sandbox **sandbox);
// The root's path as programs inside see it.
const char *sandbox_root(const Sandbox *sandbox);

// Paths are relative to the root. Missing folders are made, and what was there is replaced.
bool sandbox_put(Sandbox *sandbox, const char *path, Bytes content, bool executable, Error *error);
bool sandbox_put_file(Sandbox *sandbox, const char *path, const char *host_path, bool executable,
                      Error *error);

// One box runs any number of commands in turn. No process outlives its command. The limits start
// afresh for each, but for the files that are still there. A command that cannot be started (no
// such program, folder or input) is an error, not an outcome.
bool sandbox_run(SandboxOutcome *out, Sandbox *sandbox, const SandboxCommand *command,
                 Error *error);
void sandbox_outcome_dispose(SandboxOutcome *outcome);
// Of all its commands so far.
double sandbox_cpu_seconds(const Sandbox *sandbox);

typedef enum {
    SANDBOX_FILE_READ,
    SANDBOX_FILE_CUT, // larger than the limit, up to which it was read
    SANDBOX_FILE_ABSENT,
    SANDBOX_FILE_IRREGULAR, // a link, a FIFO or a folder, or behind a link; never followed
} SandboxFileStatus;

// These may also be called from `watch`. They never block, whatever the program made.
SandboxFileStatus sandbox_get(Buf *out, Sandbox *sandbox, const char *path, size_t limit);
// A read-only descriptor for a regular file, or -1.
int sandbox_open(Sandbox *sandbox, const char *path);
// Up to `limit` entries other than folders, at any depth, relative to `folder` and sorted.
void sandbox_list(Strings *out, Arena *arena, Sandbox *sandbox, const char *folder, size_t limit);
// Removes what a folder holds.
void sandbox_clear(Sandbox *sandbox, const char *folder);

// What this machine enforces for this user, found by starting a box.
typedef struct {
    bool works;
    const char *problem; // when it does not: the cause and the way out
    const char *version; // of bubblewrap
    const char *limiter; // "cgroup v2", "cgroup v1" or "watchdog"
    bool seccomp;
} SandboxSurvey;

SandboxSurvey sandbox_survey(Arena *arena);

#endif
