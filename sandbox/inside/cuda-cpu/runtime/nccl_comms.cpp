// Making and ending communicators.
#include "block.hpp"
#include "nccl_calls.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <set>
#include <unistd.h>
#include <vector>

namespace pargrade_cuda {
namespace {

constexpr char id_prefix[] = "/pargrade-nccl-";

void leave_board(const ncclComm &comm) {
    std::lock_guard<Board> hold(*comm.board);
    comm.self().gone = true;
    comm.board->version++;
}

std::set<ncclComm *> &live_comms() {
    static auto *comms = new std::set<ncclComm *>;
    return *comms;
}

// After the program's own destructors, which may still use NCCL.
__attribute__((destructor)) void leave_all_boards() {
    if (in_kernel || live_comms().empty())
        return;
    nccl_linger();
    for (const ncclComm *comm : live_comms())
        leave_board(*comm);
}

// Null if the rank is taken, or others have joined with another count.
ncclComm *join_board(const std::shared_ptr<Board> &board, const std::string &name, int rank,
                     int ranks, int device) {
    std::lock_guard<Board> hold(*board);
    if ((board->ranks && board->ranks != ranks) || board->members[rank].joined)
        return nullptr;
    board->ranks = ranks;
    board->members[rank].joined = true;
    if (std::all_of(board->members, board->members + ranks,
                    [](const Member &member) { return member.joined; }))
        board_unlink(name);
    return *live_comms().insert(new ncclComm{board, name, rank, ranks, device}).first;
}

void require_few_ranks(int ranks) {
    if (ranks > most_ranks)
        stop_unsupported(format("NCCL with more than %d ranks", most_ranks));
}

struct Wish {
    int color, key;
};

// The ranks of one part find the same board by the parent's name, its history and their color.
std::shared_ptr<Board> board_for_part(std::string &name, const ncclComm &parent, int color,
                                      int ranks) {
    std::string part = format(".%lu.%d", static_cast<unsigned long>(parent.self().arrived), color);
    if (!parent.name.empty())
        return board_open(name = parent.name + part, ranks);
    static auto *unfilled = new std::map<std::string, std::shared_ptr<Board>>;
    part += format(".%p", static_cast<void *>(parent.board.get()));
    std::shared_ptr<Board> &kept = (*unfilled)[part];
    std::shared_ptr<Board> board = kept ? kept : kept = board_open("", ranks);
    if (std::count_if(board->members, board->members + ranks,
                      [](const Member &member) { return member.joined; }) == ranks - 1)
        unfilled->erase(part);
    return board;
}

ncclComm *join_part(const ncclComm &parent, const std::vector<Wish> &wishes) {
    Wish own = wishes[parent.rank];
    if (own.color == NCCL_SPLIT_NOCOLOR)
        return nullptr;
    int rank = 0, ranks = 0;
    for (int other = 0; other < parent.ranks; other++) {
        Wish wish = wishes[other];
        ranks += wish.color == own.color;
        rank += wish.color == own.color &&
                (wish.key < own.key || (wish.key == own.key && other < parent.rank));
    }
    std::string name;
    std::shared_ptr<Board> board = board_for_part(name, parent, own.color, ranks);
    return join_board(board, name, rank, ranks, parent.device);
}

ncclResult_t finish_calls(Call &call, ncclComm_t comm) {
    ncclResult_t result = nccl_check(call, comm);
    nccl_wait(call.lock, [=](const Operation &operation) { return operation.comm == comm; });
    return result;
}

// The struct stays, so that a stale handle cannot come to name a new communicator.
ncclResult_t end_comm(Call &call, ncclComm_t comm) {
    ncclResult_t result = comm ? finish_calls(call, comm) : ncclSuccess;
    if (live_comms().erase(comm)) {
        leave_board(*comm);
        comm->board.reset();
    }
    return result;
}

ncclResult_t tell(const Call &call, ncclComm_t comm, int *out, int ncclComm::*field) {
    ncclResult_t result =
        out ? nccl_check(call, comm) : nccl_fail(call, ncclInvalidArgument, "a pointer is null");
    if (!result && out)
        *out = comm->*field;
    return result;
}

} // namespace

ncclResult_t nccl_check(const Call &call, ncclComm_t comm) {
    return live_comms().count(comm)
               ? ncclSuccess
               : nccl_fail(call, ncclInvalidArgument,
                           "the communicator was never made, or has been destroyed");
}

} // namespace pargrade_cuda

using namespace pargrade_cuda;

ncclResult_t ncclGetVersion(int *version) {
    API_CALL;
    return call.give(version, NCCL_VERSION_CODE) ? ncclInvalidArgument : ncclSuccess;
}

ncclResult_t ncclGetUniqueId(ncclUniqueId *id) {
    API_CALL;
    if (!id)
        return nccl_fail(call, ncclInvalidArgument, "a pointer is null");
    *id = {};
    snprintf(id->internal, sizeof id->internal, "%s%d-%llx", id_prefix, getpid(), ticks());
    return ncclSuccess;
}

ncclResult_t ncclCommInitRank(ncclComm_t *out, int ranks, ncclUniqueId id, int rank) {
    API_CALL;
    if (!out || rank < 0 || rank >= ranks)
        return nccl_fail(call, ncclInvalidArgument,
                         format("there is no rank %d among %d", rank, ranks));
    require_few_ranks(ranks);
    *out = nullptr;
    std::string name(id.internal, strnlen(id.internal, sizeof id.internal));
    if (name.compare(0, strlen(id_prefix), id_prefix) != 0 ||
        name.find('/', 1) != std::string::npos)
        stop_on_finding({format("ncclCommInitRank on rank %d is given an id that is not from "
                                "ncclGetUniqueId; was all of it sent to this rank?",
                                rank),
                         frames_from(call.site)});
    if (!(*out = join_board(board_open(name, ranks), name, rank, ranks, current_device())))
        return nccl_fail(
            call, ncclInvalidUsage,
            format("another rank has joined as rank %d too, or with a count other than %d", rank,
                   ranks));
    return nccl_issue(call, nccl_operation(call, *out, {Kind::join, 0, ncclChar, ncclSum, -1}));
}

ncclResult_t ncclCommInitAll(ncclComm_t *out, int ranks, const int *devices) {
    API_CALL;
    if (!out || ranks < 1)
        return nccl_fail(call, ncclInvalidArgument, "it needs room for at least one communicator");
    std::set<int> used;
    for (int rank = 0; rank < ranks; rank++) {
        int device = devices ? devices[rank] : rank;
        if (!device_exists(device))
            return nccl_fail(call, ncclUnhandledCudaError, format("there is no device %d", device));
        if (!used.insert(device).second)
            return nccl_fail(call, ncclInvalidUsage, format("device %d is named twice", device));
    }
    std::shared_ptr<Board> board = board_open("", ranks);
    for (int rank = 0; rank < ranks; rank++)
        out[rank] = join_board(board, "", rank, ranks, devices ? devices[rank] : rank);
    return ncclSuccess;
}

ncclResult_t ncclCommSplit(ncclComm_t comm, int color, int key, ncclComm_t *out, void *) {
    API_CALL;
    if (ncclResult_t result = nccl_check(call, comm))
        return result;
    auto wishes = std::make_shared<std::vector<Wish>>(comm->ranks, Wish{color, key});
    Operation operation = nccl_operation(call, comm, {Kind::split, 2, ncclInt, ncclSum, -1});
    operation.from = operation.to = reinterpret_cast<char *>(wishes->data());
    operation.then = [=] { *out = join_part(*comm, *wishes); };
    return nccl_issue(call, operation);
}

ncclResult_t ncclCommFinalize(ncclComm_t comm) {
    API_CALL;
    return finish_calls(call, comm);
}

ncclResult_t ncclCommDestroy(ncclComm_t comm) {
    API_CALL;
    return end_comm(call, comm);
}

ncclResult_t ncclCommAbort(ncclComm_t comm) {
    API_CALL;
    nccl_abandon(comm);
    return end_comm(call, comm);
}

ncclResult_t ncclCommCount(ncclComm_t comm, int *ranks) {
    API_CALL;
    return tell(call, comm, ranks, &ncclComm::ranks);
}

ncclResult_t ncclCommUserRank(ncclComm_t comm, int *rank) {
    API_CALL;
    return tell(call, comm, rank, &ncclComm::rank);
}

ncclResult_t ncclCommCuDevice(ncclComm_t comm, int *device) {
    API_CALL;
    return tell(call, comm, device, &ncclComm::device);
}

ncclResult_t ncclCommGetAsyncError(ncclComm_t comm, ncclResult_t *result) {
    API_CALL;
    if (result)
        *result = ncclSuccess;
    return nccl_check(call, comm);
}
