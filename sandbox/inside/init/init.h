// The first process of a box: it starts commands, outlives them, and alone talks to the supervisor.
#ifndef INIT_INIT_H
#define INIT_INIT_H

#include "sandbox/channel.h"

#include <errno.h>
#include <stdio.h>
#include <sys/types.h>

typedef struct {
    bool isolated; // process 1 of its own namespaces; otherwise a subreaper on the host
    int root;
    uint64_t stack, tasks;
    pid_t command; // 0 once it has ended
    double cpu_seconds;
    uint64_t largest_process;
} Init;

// Puts errno and "what name" into an answer, and returns false.
static inline bool refuse(Message *answer, const char *what, const char *name) {
    answer->failure = errno ? errno : EIO;
    snprintf(answer->text, sizeof answer->text, "%s %.2000s", what, name);
    return false;
}

double moment_now(void);

void command_start(Message *answer, Init *init, const Message *request);

// Reaps what has ended, and tells the supervisor if the command is among it.
void reaper_collect(Init *init);
// Returns when no process but the init is left.
void reaper_end_all(Init *init);

void workspace_create(Message *answer, const Init *init, const Message *request);
// Removes what a folder holds, however deep, but for what is mounted there.
void workspace_clear(int root, const char *path);
// Removes what commands leave outside the box's own folders.
void workspace_clear_scratch(const Init *init);

#endif
