#include "gpu/observer.h"

#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { COMMUNICATORS_MAX = 32 };

typedef struct Member {
    int ranks, rank, process;
    atomic_bool joined, gone;
    _Atomic uint32_t collectives, sent[RANKS_MAX], received[RANKS_MAX];
} Member;

typedef struct {
    _Atomic uint64_t key;
    Member members[RANKS_MAX];
} Communicator;

typedef struct {
    _Atomic Stage stage;
    _Atomic Ranks awaited;
    _Atomic uint64_t stuck_at;
} Process;

typedef struct {
    _Atomic uint64_t version; // rises with each call that another rank may be waiting for
    Process processes[RANKS_MAX];
    Communicator communicators[COMMUNICATORS_MAX];
} Board;

static Board *board;
static int self;

static Ranks only(int rank) {
    return (Ranks)1 << rank;
}

static void open_board(void) {
    const char *folder = getenv("PARGRADE_PROBE"), *rank = getenv("PARGRADE_RANK");
    self = rank ? (int)strtol(rank, NULL, 10) : 0;
    if (!folder || self < 0 || self >= RANKS_MAX)
        return;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/nccl-board", folder);
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0644);
    if (fd < 0)
        return;
    void *memory = ftruncate(fd, sizeof *board) == 0
                       ? mmap(NULL, sizeof *board, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)
                       : MAP_FAILED;
    close(fd);
    board = memory == MAP_FAILED ? NULL : memory;
}

static Communicator *find_communicator(const unsigned char *id, size_t size) {
    uint64_t key = 14695981039346656037U;
    while (size--)
        key = (key ^ *id++) * 1099511628211U;
    for (int i = 0; i < COMMUNICATORS_MAX; i++) {
        uint64_t present = 0;
        if (atomic_compare_exchange_strong(&board->communicators[i].key, &present, key) ||
            present == key)
            return &board->communicators[i];
    }
    return NULL;
}

Member *board_join(const void *unique_id, size_t id_size, int ranks, int rank) {
    observer_lock();
    if (!board)
        open_board();
    observer_unlock();
    if (!board || ranks > RANKS_MAX || rank < 0 || rank >= ranks)
        return NULL;
    Communicator *communicator = find_communicator(unique_id, id_size);
    Member *member = communicator ? &communicator->members[rank] : NULL;
    if (!member || member->joined)
        return NULL;
    member->ranks = ranks;
    member->rank = rank;
    member->process = self;
    member->joined = true;
    return member;
}

Operation board_post(Member *member, Role role, int peer) {
    bool is_message = role == ROLE_SENDS || role == ROLE_RECEIVES;
    if (is_message && (peer < 0 || peer >= member->ranks))
        return (Operation){0};
    _Atomic uint32_t *count = role == ROLE_SENDS      ? &member->sent[peer]
                              : role == ROLE_RECEIVES ? &member->received[peer]
                                                      : &member->collectives;
    Operation operation = {member, role, peer, ++*count};
    board->version++;
    return operation;
}

void board_leave(Member *member) {
    member->gone = true;
}

uint64_t board_version(void) {
    return board ? board->version : 0;
}

static const Member *fellow(const Operation *operation, int rank) {
    return operation->member - operation->member->rank + rank;
}

Attendance board_attendance(const Operation *operation) {
    const Member *member = operation->member;
    Attendance attendance = {.arrived = only(member->rank)};
    bool sends = operation->role == ROLE_SENDS, receives = operation->role == ROLE_RECEIVES;
    for (int rank = 0; rank < member->ranks; rank++) {
        const Member *other = fellow(operation, rank);
        if ((sends || receives) && rank != operation->peer)
            continue;
        // Read first: a rank that has gone has made all its calls.
        bool gone = other->joined &&
                    (other->gone || board->processes[other->process].stage == PROCESS_ENDED);
        uint32_t count = sends      ? other->received[member->rank]
                         : receives ? other->sent[member->rank]
                                    : other->collectives;
        if (count >= operation->number) {
            attendance.arrived |= only(rank);
            continue;
        }
        attendance.absent |= only(rank);
        attendance.gone |= gone ? only(rank) : 0;
        attendance.processes |= other->joined ? only(other->process) : 0;
    }
    return attendance;
}

void board_set_stage(Stage stage) {
    if (board)
        board->processes[self].stage = stage;
}

void board_set_stuck(Ranks awaited, uint64_t version) {
    if (!board)
        return;
    board->processes[self].awaited = awaited;
    board->processes[self].stuck_at = version;
}

// MPI_Finalize holds a rank until all have called it.
static bool is_held_by_mpi(int process) {
    return board->processes[process].stage == PROCESS_IN_MPI_FINALIZE &&
           board->processes[self].stage == PROCESS_RUNS;
}

// Frees each process that waits for none of the others that are left, until nothing changes.
bool board_is_deadlocked(void) {
    uint64_t version = board_version();
    Ranks held = 0, stuck = 0;
    for (int i = 0; board && i < RANKS_MAX; i++) {
        held |= is_held_by_mpi(i) ? only(i) : 0;
        stuck |= board->processes[i].stuck_at == version ? only(i) : 0;
    }
    for (Ranks before = 0; before != stuck;) {
        before = stuck;
        for (int i = 0; i < RANKS_MAX; i++)
            if (!(board->processes[i].awaited & (stuck | held)))
                stuck &= ~only(i);
    }
    return (stuck & only(self)) && version == board_version();
}

const char *board_excuse(const Operation *operation, int rank) {
    const Member *other = fellow(operation, rank);
    const Process *process = &board->processes[other->process];
    if (!other->joined)
        return NULL;
    if (other->gone || process->stage == PROCESS_ENDED)
        return "has ended or destroyed its communicator";
    if (is_held_by_mpi(other->process))
        return "waits in MPI_Finalize";
    return process->awaited ? "waits for another NCCL call" : NULL;
}
