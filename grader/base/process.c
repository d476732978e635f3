#include "base/process.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/text.h"
#include "base/units.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_CANNOT_RUN = 127 };

static void reset_signals(void) {
    static const int handled[] = {SIGINT, SIGTERM, SIGHUP, SIGCHLD, SIGPIPE, SIGQUIT};
    for (size_t i = 0; i < COUNT_OF(handled); i++)
        signal(handled[i], SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

bool process_fork(pid_t *out, int (*work)(void *context), void *context, Error *error) {
    pid_t parent = getpid();
    fflush(NULL);
    *out = fork();
    if (*out < 0)
        return fail_errno(error, "cannot start a process");
    // Both sides set the group, so that neither has to wait for the other.
    setpgid(*out, *out);
    if (*out > 0)
        return true;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_CANNOT_RUN);
    reset_signals();
    _exit(work(context));
}

bool process_wait(int *status, pid_t pid, double deadline) {
    double pause = 1e-4;
    for (;;) {
        pid_t ended = waitpid(pid, status, isinf(deadline) ? 0 : WNOHANG);
        if (ended == pid)
            return true;
        if ((ended < 0 && errno != EINTR) || clock_seconds() >= deadline)
            return false;
        clock_sleep(pause);
        pause = fmin(1.3 * pause, 0.02);
    }
}

void process_end(pid_t pid) {
    int status;
    kill(-pid, SIGKILL);
    kill(pid, SIGKILL);
    process_wait(&status, pid, INFINITY);
}

typedef struct {
    const char *const *argv, *const *environment;
    int output, complaints;
} Tool;

static int run_tool(void *context) {
    const Tool *tool = context;
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(tool->output, STDOUT_FILENO);
    dup2(tool->complaints, STDERR_FILENO);
    execvpe(tool->argv[0], (char *const *)tool->argv,
            tool->environment ? (char *const *)tool->environment : environ);
    perror("cannot be started");
    return EXIT_CANNOT_RUN;
}

static void read_back(Buf *out, int fd) {
    if (lseek(fd, 0, SEEK_SET) == 0)
        fd_read_up_to(out, fd, 64 * MIB);
}

bool process_capture(Buf *out, const char *const *argv, const char *const *environment,
                     double timeout, Error *error) {
    SCOPED(fd_dispose) int output = memfd_create("output", MFD_CLOEXEC);
    SCOPED(fd_dispose) int complaints = memfd_create("complaints", MFD_CLOEXEC);
    if (output < 0 || complaints < 0)
        return fail_errno(error, "cannot run %s", argv[0]);
    pid_t pid;
    int status;
    if (!process_fork(&pid, run_tool, &(Tool){argv, environment, output, complaints}, error))
        return false;
    if (!process_wait(&status, pid, clock_seconds() + timeout)) {
        process_end(pid);
        return fail(error, "%s gave no answer within %g s", argv[0], timeout);
    }
    read_back(out, output);
    if (status == 0)
        return true;
    SCOPED(buf_dispose) Buf raw = {0};
    SCOPED(buf_dispose) Buf shown = {0};
    read_back(&raw, complaints);
    text_escape(&shown, bytes_trim(buf_bytes(&raw)), KIB);
    return fail(error, "%s failed%s%s", argv[0], shown.size ? ": " : "", buf_text(&shown));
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
