#include "schedule/claim.h"

#include "base/clock.h"
#include "base/fs.h"

#include <errno.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

// A job that shares a card takes one of its seats, and a job that wants it alone takes all.
enum { SEATS = 16 };
static const double PAUSE = 0.02;

// A descriptor that holds the name, or -1.
static int hold(Claim *claim, const char *thing, int number) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    char *name = address.sun_path + 1;
    snprintf(name, sizeof address.sun_path - 1, "pargrade/%d/%s", number, thing);
    socklen_t size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + strlen(name));
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd >= 0 && bind(fd, (struct sockaddr *)&address, size) == 0)
        return fd;
    if (errno != EADDRINUSE)
        claim->failure = errno;
    fd_dispose(&fd);
    return -1;
}

static bool keep(Claim *claim, const char *thing, int number) {
    int fd = hold(claim, thing, number);
    if (fd >= 0)
        *VEC_ADD(&claim->arena, &claim->names) = fd;
    return fd >= 0;
}

static bool wait_more(Claim *claim) {
    claim->gave_up = claim->failure || clock_seconds() >= claim->deadline;
    if (!claim->gave_up)
        clock_sleep(PAUSE);
    return !claim->gave_up;
}

// Only the holder of a gate gathers. So no two wait for each other's half, and a process that has
// had its turn cannot take the next one from the one who waits.
static int enter_gate(Claim *claim, const char *gate) {
    int fd;
    while ((fd = hold(claim, gate, 0)) < 0 && wait_more(claim))
        continue;
    return fd;
}

static void take_seats(Claim *claim, const Gpu *gpu, int wanted) {
    do {
        for (int seat = 0; wanted && seat < SEATS; seat++)
            wanted -= keep(claim, gpu->uuid, seat);
    } while (wanted && wait_more(claim));
}

static void take_gpus(Claim *claim, const ClaimOrder *order) {
    int gate = enter_gate(claim, "gate of the cards");
    VEC_EACH (gpu, &order->gpus)
        take_seats(claim, gpu, order->gpus_alone ? SEATS : 1);
    fd_dispose(&gate);
}

static bool has_core(const Claim *claim, const PhysicalCore *core) {
    VEC_EACH (thread, &claim->cores)
        if (*thread == core->thread)
            return true;
    return false;
}

// Returns whether there are enough.
static bool add_cores(Claim *claim, const ClaimOrder *order, bool only_free) {
    VEC_EACH (core, order->cores)
        if (claim->cores.count < order->core_count && !has_core(claim, core) &&
            (!only_free || keep(claim, "core", core->number)))
            *VEC_ADD(&claim->arena, &claim->cores) = core->thread;
    return claim->cores.count == order->core_count || claim->cores.count == order->cores->count;
}

static void take_cores(Claim *claim, const ClaimOrder *order) {
    int gate = enter_gate(claim, "gate of the cores");
    while (!add_cores(claim, order, true) && wait_more(claim))
        continue;
    add_cores(claim, order, false);
    fd_dispose(&gate);
}

bool claim_take(Claim *out, const ClaimOrder *order, Error *error) {
    *out = (Claim){.deadline = clock_seconds() + order->patience};
    if (order->gpus.count)
        take_gpus(out, order);
    if (order->core_count)
        take_cores(out, order);
    errno = out->failure;
    return !out->failure || fail_errno(error, "cannot reserve cores or GPUs");
}

void claim_dispose(Claim *claim) {
    VEC_EACH (name, &claim->names)
        fd_dispose(name);
    arena_dispose(&claim->arena);
    *claim = (Claim){0};
}
