#include "witness/witness.h"

#include "common/refusals.h"

#include <dlfcn.h>
#include <errno.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#define SIGNAL_WHERE (SIGRTMIN + 3)

static const int FATAL_SIGNALS[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};

// How a child of the program ends is the program's own business.
static pid_t witnessed;

// The first thread to crash reports. Static, so that it keeps its values over a long jump.
static struct {
    atomic_long thread;
    sigjmp_buf escape;
    Frames frames;
    Text text, event;
} crash;

static void die_by(int number) {
    signal(number, SIG_DFL);
    raise(number);
}

// Each step may fault on what the program has ruined, and then ends with what it has.
static void report_crash(const siginfo_t *signal, ucontext_t *context) {
    if (!sigsetjmp(crash.escape, true))
        refusals_look_back(errno);
    if (!sigsetjmp(crash.escape, true))
        describe_signal(&crash.text, signal, context);
    if (!sigsetjmp(crash.escape, true)) {
        context_undo_bad_call(context, signal);
        frames_collect(&crash.frames);
    }
    if (!sigsetjmp(crash.escape, true)) {
        event_begin(&crash.event, "crash");
        event_put_number(&crash.event, "signal", (uint64_t)signal->si_signo);
        event_put_text(&crash.event, "text", crash.text.data);
        event_put_frames(&crash.event, &crash.frames);
        event_send(&crash.event);
    }
}

static void on_fatal_signal(int number, siginfo_t *signal, void *context) {
    long self = syscall(SYS_gettid), first = 0;
    if (getpid() == witnessed) {
        if (atomic_compare_exchange_strong(&crash.thread, &first, self))
            report_crash(signal, context);
        else if (first == self)
            siglongjmp(crash.escape, 1);
        else
            sleep(10); // the first ends the process
    }
    die_by(number);
}

static void report_place(const char *kind, int status) {
    if (getpid() != witnessed)
        return;
    Frames frames;
    frames_collect(&frames);
    Text event;
    event_begin(&event, kind);
    if (status)
        event_put_number(&event, "status", (uint64_t)status);
    event_put_frames(&event, &frames);
    event_send(&event);
}

static void on_where_signal(int number, siginfo_t *signal, void *context) {
    (void)number, (void)signal, (void)context;
    report_place("at", 0);
    // The time is up. Returning would cut a sleep short, and let the program go on.
    for (;;)
        pause();
}

static void on_program_exit(int status, void *context) {
    (void)context;
    if (!(status & 0xff))
        return;
    refusals_look_back(errno);
    report_place("exit", status & 0xff);
}

// A handler that is there already is a sanitizer's, which has more to say.
static void handle(int number, void (*handler)(int, siginfo_t *, void *), int flags) {
    struct sigaction action;
    if (sigaction(number, NULL, &action) != 0 || action.sa_handler != SIG_DFL)
        return;
    action =
        (struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_ONSTACK | flags};
    sigaction(number, &action, NULL);
}

// Tools that the program starts inherit the preload, but their addresses are not the program's.
static bool is_system_tool(void) {
    const char *path = (const char *)getauxval(AT_EXECFN); // NOLINT(performance-no-int-to-ptr)
    return path && (!strncmp(path, "/bin/", 5) || !strncmp(path, "/usr/bin/", 9));
}

typedef int Main(int, char **, char **);
typedef int StartMain(Main *, int, char **, Main *, void (*)(void), void (*)(void), void *);
static Main *program_main;

static int enter_main(int count, char **arguments, char **environment) {
    Text event;
    event_begin(&event, "main");
    if (getpid() == witnessed)
        event_send(&event);
    return program_main(count, arguments, environment);
}

// A program that does its work in a constructor never comes to the scaffold's main().
StartMain __libc_start_main;
int __libc_start_main(Main *entry, int count, char **arguments, Main *init, void (*fini)(void),
                      void (*loader_fini)(void), void *stack_end) {
    StartMain *start = (StartMain *)dlsym(RTLD_NEXT, "__libc_start_main");
    program_main = entry;
    return start(enter_main, count, arguments, init, fini, loader_fini, stack_end);
}

__attribute__((constructor)) static void start_witness(void) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (is_system_tool())
        return;
    witnessed = getpid();
    describe_prepare();
    stacks_start();
    for (size_t i = 0; i < sizeof FATAL_SIGNALS / sizeof *FATAL_SIGNALS; i++)
        handle(FATAL_SIGNALS[i], on_fatal_signal, SA_NODEFER);
    handle(SIGNAL_WHERE, on_where_signal, SA_RESTART);
    on_exit(on_program_exit, NULL);
}
