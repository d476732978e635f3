#include "app/serve/child.h"

#include "base/clock.h"
#include "base/process.h"

#include <math.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

static const double TIME_TO_TIDY = 5, SHORT_LIFE = 5, FIRST_PAUSE = 0.05, LONGEST_PAUSE = 10;

static int status_of_run(Child *child) {
    SCOPED(error_dispose) Error error = {0};
    signal(SIGPIPE, SIG_IGN);
    prctl(PR_SET_NAME, child->title);
    if (child->run(child->caller, child->context, &error) || child->caller->interruption)
        return 0;
    notify(&child->caller->notices, "%s: %s", child->name, error_text(&error));
    return 1;
}

// By exit, so that a build with sanitizers looks for leaks.
static int run_child(void *child) {
    exit(status_of_run(child));
}

// One that was killed is not at fault, and comes back at once.
static void note_end(Child *child, int status) {
    bool failed = status && !(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
    child->failures =
        failed && clock_seconds() < child->started + SHORT_LIFE ? child->failures + 1 : 0;
    child->not_before =
        clock_seconds() +
        (child->failures ? fmin(LONGEST_PAUSE, FIRST_PAUSE * pow(2, child->failures)) : 0);
    child->pid = 0;
    if (WIFSIGNALED(status))
        notify(&child->caller->notices, "%s ended with signal %d, and is started again",
               child->name, WTERMSIG(status));
}

void child_reap(Child *child) {
    int status;
    if (child->pid && waitpid(child->pid, &status, WNOHANG) == child->pid)
        note_end(child, status);
}

void child_keep_running(Child *child) {
    SCOPED(error_dispose) Error error = {0};
    child_reap(child);
    if (child->pid || clock_seconds() < child->not_before)
        return;
    child->started = clock_seconds();
    if (process_fork(&child->pid, run_child, child, &error))
        return;
    notify(&child->caller->notices, "%s: %s", child->name, error_text(&error));
    child->pid = 0;
    child->not_before = clock_seconds() + LONGEST_PAUSE;
}

void child_stop(Child *child) {
    int status;
    if (child->pid && (kill(child->pid, SIGTERM) != 0 ||
                       !process_wait(&status, child->pid, clock_seconds() + TIME_TO_TIDY)))
        process_end(child->pid);
    child->pid = 0;
    child->not_before = child->failures = 0;
}
