#include "init.h"

#include "sandbox/tree.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + 1e-6 * (double)time.tv_usec;
}

static pid_t reap(int *status, Init *init, int options) {
    struct rusage usage;
    pid_t pid = (pid_t)TEMP_FAILURE_RETRY(wait4(-1, status, options | __WALL, &usage));
    if (pid <= 0)
        return pid;
    init->cpu_seconds += seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    uint64_t resident = (uint64_t)usage.ru_maxrss * 1024;
    if (resident > init->largest_process)
        init->largest_process = resident;
    return pid;
}

void reaper_collect(Init *init) {
    // In rounds, so that an endless supply of orphans cannot keep requests waiting.
    for (int round = 0; round < 64; round++) {
        int status;
        pid_t pid = reap(&status, init, WNOHANG);
        if (pid <= 0)
            return;
        if (pid == init->command) {
            init->command = 0;
            channel_send(CHANNEL_FD,
                         &(Message){.kind = MESSAGE_ENDED, .event = {moment_now(), status}});
        }
    }
    raise(SIGCHLD);
}

static bool is_child(pid_t pid) {
    siginfo_t info;
    return pid > 0 && waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0;
}

// On the host only children are known to be ours; their own children come to us as they die.
static void kill_children(void) {
    DIR *processes = opendir("/proc");
    if (!processes)
        return;
    for (const char *name; (name = tree_next(processes));) {
        pid_t pid = (pid_t)strtol(name, NULL, 10);
        if (!is_child(pid))
            continue;
        pid_t group = getpgid(pid);
        if (group > 1 && group != getpgrp())
            kill(-group, SIGKILL);
        kill(pid, SIGKILL);
    }
    closedir(processes);
}

void reaper_end_all(Init *init) {
    init->command = 0;
    int status;
    for (pid_t pid; (pid = reap(&status, init, WNOHANG)) >= 0;) {
        if (pid > 0)
            continue;
        if (init->isolated)
            kill(-1, SIGKILL);
        else
            kill_children();
        reap(&status, init, 0);
    }
}
