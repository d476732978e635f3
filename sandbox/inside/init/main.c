#include "init.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

double moment_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool load_filter(int fd) {
    struct sock_filter code[BPF_MAXINSNS];
    ssize_t size = pread(fd, code, sizeof code, 0);
    struct sock_fprog program = {(unsigned short)((size_t)size / sizeof *code), code};
    return size > 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

static bool hand_out_views(Message *answer, const Init *init) {
    const char *paths[VIEW_COUNT] = {".", "/proc", init->isolated ? "/tmp" : "tmp", "/dev/shm",
                                     "/proc/sysvipc/shm"};
    for (int view = 0; view < (init->isolated ? VIEW_COUNT : VIEW_SHM); view++) {
        int fd = open(paths[view], O_RDONLY | O_CLOEXEC);
        if (fd < 0 && view != VIEW_SEGMENTS)
            return refuse(answer, "cannot open", paths[view]);
        message_add_fd(answer, fd);
    }
    return true;
}

static bool set_up(Message *answer, Init *init, const Message *request) {
    init->stack = request->limits.stack;
    init->tasks = request->limits.tasks;
    const cpu_set_t *cores = &request->limits.cores;
    if (CPU_COUNT(cores) && sched_setaffinity(0, sizeof *cores, cores) != 0)
        return refuse(answer, "cannot keep to", "the given cores");
    answer->filtered = load_filter(request->fds[0]);
    bool kernel_can_filter = prctl(PR_GET_SECCOMP) >= 0;
    if (!answer->filtered && kernel_can_filter && init->isolated)
        return refuse(answer, "cannot load", "the seccomp filter");
    return hand_out_views(answer, init);
}

static void sweep(Message *answer, const Message *request, Init *init) {
    static const struct timespec time_to_answer = {.tv_nsec = 100000000};
    if (request->parting_signal && init->isolated && kill(-1, request->parting_signal) == 0)
        nanosleep(&time_to_answer, NULL);
    reaper_end_all(init);
    workspace_clear_scratch(init);
    answer->usage.cpu_seconds = init->cpu_seconds;
    answer->usage.largest_process = init->largest_process;
    init->cpu_seconds = 0;
    init->largest_process = 0;
}

static bool serve_request(Init *init) {
    Message request;
    if (!channel_receive(&request, CHANNEL_FD))
        return false;
    Message answer = {.kind = request.kind};
    if (request.kind == MESSAGE_SET_UP)
        set_up(&answer, init, &request);
    else if (request.kind == MESSAGE_CREATE)
        workspace_create(&answer, init, &request);
    else if (request.kind == MESSAGE_CLEAR)
        workspace_clear(init->root, request.text);
    else if (request.kind == MESSAGE_START)
        command_start(&answer, init, &request);
    else
        sweep(&answer, &request, init);
    message_dispose(&request);
    bool sent = channel_send(CHANNEL_FD, &answer);
    message_dispose(&answer);
    return sent;
}

// Process 1 is deaf to every signal that it does not ask for, so it asks for SIGCHLD alone.
static int listen_for_signals(const Init *init) {
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    sigset_t wanted;
    sigemptyset(&wanted);
    sigaddset(&wanted, SIGCHLD);
    if (!init->isolated) {
        sigaddset(&wanted, SIGTERM);
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        prctl(PR_SET_CHILD_SUBREAPER, 1);
    }
    sigprocmask(SIG_SETMASK, &wanted, NULL);
    return signalfd(-1, &wanted, SFD_CLOEXEC | SFD_NONBLOCK);
}

static void serve(Init *init, int signals) {
    struct pollfd sources[] = {{signals, POLLIN, 0}, {CHANNEL_FD, POLLIN, 0}};
    while (TEMP_FAILURE_RETRY(poll(sources, 2, -1)) > 0) {
        struct signalfd_siginfo info;
        if (sources[0].revents && read(signals, &info, sizeof info) > 0 &&
            info.ssi_signo == SIGTERM)
            return;
        reaper_collect(init);
        if (sources[1].revents && !serve_request(init))
            return;
    }
}

// A machine that runs out of memory should lose a box, not the grader.
static void volunteer_for_oom_killer(void) {
    int fd = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
    if (fd >= 0) {
        dprintf(fd, "1000");
        close(fd);
    }
}

int main(int argc, char **argv) {
    if (argc != 2 || fcntl(CHANNEL_FD, F_SETFD, FD_CLOEXEC) != 0) {
        fputs("pargrade-init is a part of pargrade, which starts it\n", stderr);
        return 2;
    }
    volunteer_for_oom_killer();
    // Closes /proc/1/fd and /proc/1/mem to the programs, which run as the same user.
    prctl(PR_SET_DUMPABLE, 0);
    umask(022);
    Init init = {.isolated = getpid() == 1, .root = open(argv[1], O_RDONLY | O_CLOEXEC)};
    int signals = listen_for_signals(&init);
    if (init.root < 0 || signals < 0 || fchdir(init.root) != 0) {
        perror(argv[1]);
        return 1;
    }
    serve(&init, signals);
    reaper_end_all(&init);
    if (!init.isolated) {
        workspace_clear(init.root, ".");
        rmdir(argv[1]);
    }
    return 0;
}
