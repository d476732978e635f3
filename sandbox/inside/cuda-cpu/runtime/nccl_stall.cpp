#include "nccl_stall.hpp"

#include <algorithm>
#include <mutex>
#include <sys/stat.h>

namespace pargrade_cuda {
namespace {

// NOLINTBEGIN(bugprone-macro-parentheses): `rank` is declared here
#define EACH_RANK(rank, board, set)                                                                \
    for (int rank = 0; (rank) < (board).ranks; (rank)++)                                           \
        if ((set) >> (rank)&1)
// NOLINTEND(bugprone-macro-parentheses)

bool is_stuck(const Board &board, int rank) {
    return board.members[rank].stuck_at == board.version + 1;
}

// A rank's later calls on a communicator wait for its earlier ones, so a set of stuck ranks that
// wait only for each other stays stuck whatever their programs go on to do.
bool is_deadlocked(const Board &board, int self) {
    if (!is_stuck(board, self))
        return false;
    Ranks involved = board.members[self].awaited;
    EACH_RANK(rank, board, involved)
    if (board.members[rank].gone)
        return true;
    for (Ranks seen = 0; seen != involved;) {
        seen = involved;
        EACH_RANK(rank, board, seen) {
            if (!is_stuck(board, rank))
                return false;
            involved |= board.members[rank].awaited;
        }
    }
    return true;
}

std::string whereabouts(const Board &board, Ranks absent) {
    std::string text;
    EACH_RANK(rank, board, absent) {
        const Member &member = board.members[rank];
        if (member.gone)
            text += format("; rank %d has ended or destroyed its communicator", rank);
        else if (is_stuck(board, rank))
            text += format("; rank %d waits in %s", rank, signature_title(member.stuck_in).c_str());
    }
    return text;
}

Remark describe_stall(const Stall &stall, const char *verdict) {
    const Operation &operation = *stall.first;
    const ncclComm &comm = *operation.comm;
    bool message = operation.signature.kind >= Kind::send;
    Ranks all = ~Ranks(0) >> (most_ranks - comm.ranks), absent = operation.awaited;
    Ranks arrived = message ? Ranks(1) << comm.rank : all & ~absent;
    std::string text = format("%s%s: %s arrived; %s did not", operation.name, verdict,
                              ranks_title(arrived).c_str(), ranks_title(absent).c_str());
    if (message)
        text += operation.signature.kind == Kind::send ? " call ncclRecv" : " call ncclSend";
    std::lock_guard<Board> hold(*comm.board);
    return {*verdict ? text + whereabouts(*comm.board, absent) : text, operation.frames};
}

[[noreturn]] void stop_on_stall(const Stall &stall) {
    stop_on_deadlock(describe_stall(stall, " can never complete"));
}

// The folder has an entry for each thread, beside "." and "..".
bool has_one_thread() {
    struct stat tasks = {};
    return stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink == 3;
}

} // namespace

Stall &stall_of(Stalls &stalls, const Operation &operation) {
    for (Stall &stall : stalls)
        if (stall.first->comm == operation.comm)
            return stall;
    Board &board = *operation.comm->board;
    std::lock_guard<Board> hold(board);
    stalls.push_back({&operation, board.version, 0, false});
    return stalls.back();
}

void stalls_publish(const Stalls &stalls) {
    for (const Stall &stall : stalls) {
        const ncclComm &comm = *stall.first->comm;
        std::lock_guard<Board> hold(*comm.board);
        Member &self = comm.self();
        self.stuck_at = stall.held_by_another ? 0 : stall.version + 1;
        self.awaited = stall.awaited;
        self.stuck_in = stall.first->signature;
    }
}

void stalls_stop_if_deadlocked(const Stalls &stalls) {
    for (const Stall &stall : stalls) {
        const ncclComm &comm = *stall.first->comm;
        std::unique_lock<Board> hold(*comm.board);
        bool deadlocked = is_deadlocked(*comm.board, comm.rank);
        hold.unlock();
        if (deadlocked)
            stop_on_stall(stall);
    }
}

void stalls_stop_if_hopeless(const Stalls &stalls) {
    stalls_stop_if_deadlocked(stalls);
    bool all_here = std::all_of(stalls.begin(), stalls.end(),
                                [](const Stall &stall) { return stall.first->comm->name.empty(); });
    if (!stalls.empty() && all_here && has_one_thread())
        stop_on_stall(stalls.front());
}

Remark stalls_describe(const Stalls &stalls) {
    return stalls.empty() ? Remark() : describe_stall(stalls.front(), "");
}

} // namespace pargrade_cuda
