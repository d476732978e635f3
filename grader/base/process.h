// The one place that starts processes.
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include "base/error.h"

#include <sys/types.h>

enum { PROCESS_CANNOT_RUN = 127 }; // an exit status, as in the shell

// Runs `work` in a copy of this process, which exits with its return value and runs no exit
// handlers. The copy has default signal handling, a process group of its own (so Ctrl-C reaches
// only the parent), and is killed when its parent dies.
bool process_fork(pid_t *out, int (*work)(void *context), void *context, Error *error);
// The same without the cost of a copy, for work that ends in exec. Until then the caller stands
// still, and the child works in its memory: what the child allocates is the caller's to free.
bool process_spawn(pid_t *out, int (*work)(void *context), void *context, Error *error);

// Waits for a child until `deadline` (by clock_seconds; INFINITY for none). False if it still runs.
bool process_wait(int *status, pid_t pid, double deadline);
// Kills a child from process_fork with its process group, and reaps it.
void process_end(pid_t pid);

// Runs a trusted tool, outside any sandbox, and appends its standard output. Any exit status but
// 0 is an error that quotes its standard error. `environment` may be NULL for the present one.
bool process_capture(Buf *out, const char *const *argv, const char *const *environment,
                     double timeout, Error *error);

// The cores that this process may use: its affinity mask, within any cgroup CPU quota.
int process_core_count(void);

#endif
