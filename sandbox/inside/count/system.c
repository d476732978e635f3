#include "count/system.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { NAP_NANOSECONDS = 20 * 1000 * 1000, FIELDS_BEFORE_TIMES = 11 };

// Without a version, some C libraries give the oldest of these functions, not the current one.
static const char *version_of(const char *name) {
    if (!strncmp(name, "pthread_cond_", strlen("pthread_cond_")))
        return "GLIBC_2.3.2";
    return !strncmp(name, "omp_", strlen("omp_")) ? "OMP_3.0" : NULL;
}

void *system_function(const char *name) {
    const char *version = version_of(name);
    void *function = version ? dlvsym(RTLD_NEXT, name, version) : NULL;
    if (!function && !(function = dlsym(RTLD_NEXT, name))) {
        fprintf(stderr, "pargrade: no library defines %s\n", name);
        abort();
    }
    return function;
}

void *system_memory(size_t size) {
    void *memory = calloc(1, size ? size : 1);
    if (!memory)
        abort();
    return memory;
}

// The folder is remembered, since the program may change its environment.
int system_open_in_probe(const char *name, int flags) {
    static char *folder;
    const char *setting = folder ? NULL : getenv("PARGRADE_PROBE");
    if (setting)
        folder = strdup(setting);
    if (!folder)
        return -1;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return open(path, flags | O_CLOEXEC, 0644);
}

void system_yield(void) {
    REAL(syscall)(SYS_sched_yield);
}

bool system_sleep_on(_Atomic uint32_t *word, uint32_t value) {
    int saved = errno;
    struct timespec nap = {.tv_nsec = NAP_NANOSECONDS};
    bool woke =
        REAL(syscall)(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, &nap) == 0 || errno != ETIMEDOUT;
    errno = saved;
    return woke;
}

void system_wake_all(_Atomic uint32_t *word) {
    REAL(syscall)(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

int32_t system_task(void) {
    return (int32_t)REAL(syscall)(SYS_gettid);
}

double system_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// The line begins "7 (name) R". A thread that waits for a core is R too, and one for a page is D.
static TaskState parse_state(const char *line) {
    char *at = strrchr(line, ')');
    if (!at || !at[1])
        return (TaskState){0};
    TaskState state = {.is_runnable = at[2] == 'R' || at[2] == 'D'};
    for (int i = 0; at && i <= FIELDS_BEFORE_TIMES; i++)
        at = strchr(at + 1, ' ');
    for (int i = 0; at && i < 2; i++)
        state.cpu_seconds += (double)strtoul(at, &at, 10) / (double)sysconf(_SC_CLK_TCK);
    return state;
}

TaskState system_task_state(int32_t process, int32_t task) {
    int saved = errno;
    char path[64], line[256] = {0};
    snprintf(path, sizeof path, "/proc/%d/task/%d/stat", process, task);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool is_read = file >= 0 && read(file, line, sizeof line - 1) > 0;
    if (file >= 0)
        close(file);
    errno = saved;
    return is_read ? parse_state(line) : (TaskState){0};
}
