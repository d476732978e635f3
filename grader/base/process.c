#include "base/process.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/units.h"

#include <errno.h>
#include <math.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static void reset_signals(void) {
    static const int handled[] = {SIGINT, SIGTERM, SIGHUP, SIGCHLD, SIGPIPE, SIGQUIT};
    for (size_t i = 0; i < COUNT_OF(handled); i++)
        signal(handled[i], SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

__attribute__((noreturn)) static void be_child(pid_t parent, int (*work)(void *), void *context) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(PROCESS_CANNOT_RUN);
    reset_signals();
    _exit(work(context));
}

bool process_fork(pid_t *out, int (*work)(void *context), void *context, Error *error) {
    pid_t parent = getpid();
    fflush(NULL);
    *out = fork();
    if (*out < 0)
        return fail_errno(error, "cannot start a process");
    if (*out == 0)
        be_child(parent, work, context);
    // Both sides set the group, so that neither has to wait for the other.
    setpgid(*out, *out);
    return true;
}

bool process_spawn(pid_t *out, int (*work)(void *context), void *context, Error *error) {
    pid_t parent = getpid();
    // posix_spawn can neither mount nor change the user.
    pid_t child = vfork(); // NOLINT(clang-analyzer-security.insecureAPI.vfork)
    if (child == 0)
        be_child(parent, work, context); // NOLINT(clang-analyzer-unix.Vfork)
    *out = child;
    return child > 0 || fail_errno(error, "cannot start a process");
}

static bool await_child(int *status, pid_t pid, double deadline, const sigset_t *child_signal) {
    // Another thread may take the signal.
    const double longest_pause = 0.05;
    for (;;) {
        pid_t ended = waitpid(pid, status, isinf(deadline) ? 0 : WNOHANG);
        double left = deadline - clock_seconds();
        if (ended == pid)
            return true;
        if ((ended < 0 && errno != EINTR) || left <= 0)
            return false;
        sigtimedwait(child_signal, NULL,
                     &(struct timespec){.tv_nsec = (long)(1e9 * fmin(left, longest_pause))});
    }
}

bool process_wait(int *status, pid_t pid, double deadline) {
    sigset_t child_signal, before;
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    pthread_sigmask(SIG_BLOCK, &child_signal, &before);
    bool ended = await_child(status, pid, deadline, &child_signal);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    // The caller listens for it, and it may have told of another child too.
    if (sigismember(&before, SIGCHLD))
        raise(SIGCHLD);
    return ended;
}

void process_end(pid_t pid) {
    int status;
    kill(-pid, SIGKILL);
    kill(pid, SIGKILL);
    process_wait(&status, pid, INFINITY);
}

// A container's quota, as "microseconds period"; 0 when there is none.
static int quota_cores(void) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(buf_dispose) Buf text = {0};
    SCOPED(error_dispose) Error ignored = {0};
    if (!fs_read(&text, "/sys/fs/cgroup/cpu.max", 64 * KIB, &ignored) &&
        fs_read(&text, "/sys/fs/cgroup/cpu/cpu.cfs_quota_us", 64 * KIB, &ignored))
        fs_read(&text, "/sys/fs/cgroup/cpu/cpu.cfs_period_us", 64 * KIB, &ignored);
    Strings words = {0};
    strings_split(&arena, &words, buf_text(&text), " \n");
    double quota, period;
    bool limited = words.count == 2 && parse_number(&quota, words.items[0]) &&
                   parse_number(&period, words.items[1]) && quota > 0 && period > 0;
    return limited ? (int)ceil(quota / period) : 0;
}

int process_core_count(void) {
    cpu_set_t allowed;
    int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    int quota = quota_cores();
    return quota && quota < cores ? quota : cores;
}
