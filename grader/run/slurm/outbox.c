#include "slurm/outbox.h"

#include "base/clock.h"
#include "base/path.h"

#include <signal.h>
#include <stdio.h>

static const double HOLD_SECONDS = 0.5;

Outbox outbox_open(const char *drafts, const char *results) {
    // Slurm sends SIGTSTP, SIGSTOP a little later, and SIGCONT. Blocked, the first and the last
    // stay pending as a trace, and SIGCONT still wakes the process.
    sigset_t traces;
    sigemptyset(&traces);
    sigaddset(&traces, SIGTSTP);
    sigaddset(&traces, SIGCONT);
    sigprocmask(SIG_BLOCK, &traces, NULL);
    sigtimedwait(&traces, NULL, &(struct timespec){0});
    return (Outbox){.drafts = drafts, .results = results};
}

void outbox_dispose(Outbox *outbox) {
    arena_dispose(&outbox->arena);
}

static bool is_pending(int signal) {
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, signal);
}

bool outbox_saw_suspension(void) {
    return is_pending(SIGTSTP) || is_pending(SIGCONT);
}

bool outbox_add(Outbox *outbox, const char *name, Evidence *evidence_file, Error *error) {
    Arena *arena = &outbox->arena;
    const char *draft = path_join(arena, outbox->drafts, name);
    if (!evidence_file_write(draft, evidence_file, true, error))
        return false;
    *VEC_ADD(arena, &outbox->held) = (HeldResult){draft, path_join(arena, outbox->results, name),
                                                  clock_seconds() + HOLD_SECONDS};
    return true;
}

bool outbox_flush(Outbox *outbox, bool all, Error *error) {
    for (; outbox->published < outbox->held.count; outbox->published++) {
        const HeldResult *next = &outbox->held.items[outbox->published];
        double left = next->due - clock_seconds();
        if (left > 0 && !all)
            break;
        if (left > 0)
            clock_sleep(left);
        if (outbox_saw_suspension() || is_pending(SIGTERM) || is_pending(SIGINT))
            break;
        if (rename(next->draft, next->path) != 0)
            return fail_errno(error, "cannot write %s", next->path);
    }
    return true;
}
