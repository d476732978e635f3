// What the kernel says of the other threads. Neither answer depends on the machine's load.
#include "races/races.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static bool is_listed(pid_t thread, const pid_t *listed, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (listed[i] == thread)
            return true;
    return false;
}

// The file begins "7 (name) R". A thread that waits for a core is R too, and one for a page is D.
static bool is_busy(pid_t thread) {
    char path[48], status[64] = {0};
    snprintf(path, sizeof path, "/proc/self/task/%d/stat", thread);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const char *end = read(file, status, sizeof status - 3) > 0 ? strrchr(status, ')') : NULL;
    close(file);
    return end && (end[2] == 'R' || end[2] == 'D');
}

bool threads_sleep_but(const pid_t *listed, size_t count) {
    DIR *folder = opendir("/proc/self/task");
    if (!folder)
        return true;
    bool busy = false;
    for (const struct dirent *entry; !busy && (entry = readdir(folder));) {
        pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        busy = thread > 0 && !is_listed(thread, listed, count) && is_busy(thread);
    }
    closedir(folder);
    return !busy;
}

static double seconds_on(clockid_t clock) {
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

double threads_seconds_of_others(void) {
    return seconds_on(CLOCK_PROCESS_CPUTIME_ID) - seconds_on(CLOCK_THREAD_CPUTIME_ID);
}
