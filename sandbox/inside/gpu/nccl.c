#include "gpu/observer.h"

#include <stdatomic.h>
#include <unistd.h>

enum { HANDLES_MAX = 256, UNIQUE_ID_SIZE = 128, NCCL_IN_PROGRESS = 7 };

typedef struct {
    const void *communicator;
    struct Member *member;
} Handle;

static Handle handles[HANDLES_MAX];
static size_t handle_count;
static _Thread_local struct {
    int depth;
    uint64_t first_serial;
} group;
static _Thread_local struct Member *joining;

uint64_t nccl_first_serial(void) {
    return group.first_serial;
}

// The newest first, because the address of a destroyed communicator may come back.
static struct Member *find_member(const void *communicator, bool forget) {
    struct Member *member = NULL;
    observer_lock();
    for (size_t i = handle_count; communicator && !member && i--;) {
        if (handles[i].communicator == communicator) {
            member = handles[i].member;
            handles[i].communicator = forget ? NULL : communicator;
        }
    }
    observer_unlock();
    return member;
}

const struct Member *nccl_member(const void *communicator) {
    return find_member(communicator, false);
}

static void remember(const void *communicator, struct Member *member) {
    observer_lock();
    if (member && handle_count < HANDLES_MAX)
        handles[handle_count++] = (Handle){communicator, member};
    observer_unlock();
}

static void post(const Call *call, struct Member *member, Role role) {
    Operation operation = board_post(member, role, call->numbers[0] ? *call->numbers[0] : 0);
    if (operation.member && call->site->function && !stream_is_capturing(call->stream))
        work_add(call->site, call->stream, &operation);
    watch_start();
}

void nccl_begin(const Call *call) {
    Role role = call->function->role;
    struct Member *member = find_member(call->communicator, false);
    if (!group.depth)
        group.first_serial = work_next_serial();
    if (role == ROLE_STARTS_GROUP)
        group.depth++;
    if (role == ROLE_ENDS_GROUP && group.depth)
        group.depth--;
    if (role == ROLE_JOINS) {
        joining = board_join(call->unique_id, UNIQUE_ID_SIZE, *call->numbers[0], *call->numbers[1]);
        if (joining)
            post(call, joining, role);
    }
    if (member && (role == ROLE_LEAVES || role == ROLE_ABORTS))
        board_leave(member);
    // NCCL passes over a call without data.
    if (member && call->size &&
        (role == ROLE_COLLECTIVE || role == ROLE_SENDS || role == ROLE_RECEIVES))
        post(call, member, role);
}

static void join_all(void *const *communicators, int ranks) {
    static atomic_int made;
    const int id[] = {getpid(), made++};
    for (int rank = 0; rank < ranks; rank++)
        remember(communicators[rank], board_join(id, sizeof id, ranks, rank));
}

void nccl_end(const Call *call, int status) {
    Role role = call->function->role;
    void *const *made = call->new_communicators;
    if (status && status != NCCL_IN_PROGRESS)
        return;
    if (role == ROLE_JOINS && made)
        remember(*made, joining);
    if (role == ROLE_JOINS_ALL && made)
        join_all(made, *call->numbers[0]);
    if (role == ROLE_LEAVES || role == ROLE_ABORTS)
        find_member(call->communicator, true);
    // A group's work reaches its streams only when the group ends.
    if (!group.depth)
        work_mark_from(group.first_serial);
}
