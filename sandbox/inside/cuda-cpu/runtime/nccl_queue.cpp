#include "nccl_queue.hpp"

#include "count_nccl.hpp"
#include "counting.hpp"
#include "nccl_stall.hpp"
#include "streams.hpp"

#include <algorithm>
#include <csignal>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

namespace pargrade_cuda {
namespace {

constexpr long long second = 1000000000, eager_time = second / 500;
constexpr unsigned most_waiting_reports = 100;

struct Queue {
    std::list<Operation> pending;
    uint64_t groups = 0;
    unsigned waiting_reports = 0;
    bool has_helper = false;
};

Queue &queue() {
    static auto *state = new Queue;
    return *state;
}

bool uses_stream(const Operation &operation, int device, cudaStream_t stream) {
    return operation.comm->device == device &&
           (operation.stream == stream || stream_is_default(stream) ||
            stream_is_default(operation.stream));
}

// Within a group, only collectives and messages on one channel keep their order.
bool comes_before(const Operation &earlier, const Operation &later) {
    if (earlier.group != later.group)
        return earlier.comm == later.comm || uses_stream(earlier, later.comm->device, later.stream);
    const Signature &first = earlier.signature, &next = later.signature;
    if (first.kind < Kind::send && next.kind < Kind::send)
        return earlier.comm == later.comm;
    return earlier.comm == later.comm && first.kind == next.kind && first.root == next.root;
}

// `stalls` gets what each communicator waits for, which is of use when nothing moved.
bool advance_once(Stalls &stalls) {
    std::list<Operation> &pending = queue().pending;
    bool advanced = false;
    for (auto at = pending.begin(); at != pending.end();) {
        Stall &stall = stall_of(stalls, *at);
        auto ahead = std::find_if(pending.begin(), at, [&](const Operation &earlier) {
            return comes_before(earlier, *at);
        });
        if (ahead == at) {
            advanced |= operation_advance(*at);
            stall.awaited |= at->awaited;
        } else if (ahead->comm != at->comm && at->group == stall.first->group) {
            stall.held_by_another = true;
        }
        if (!at->finished) {
            ++at;
            continue;
        }
        std::function<void()> then = std::move(at->then);
        count_operation_finished(*at);
        pending.erase(at);
        if (then)
            then();
        return true;
    }
    return advanced;
}

bool advance_all(Stalls &stalls) {
    bool advanced = false;
    for (stalls.clear(); advance_once(stalls); stalls.clear())
        advanced = true;
    stalls_publish(stalls);
    return advanced;
}

// Peers may need this rank's data while its program is busy, or waits in MPI.
void *help(void *) {
    for (Stalls stalls;; usleep(1000)) {
        RuntimeLock lock(runtime_lock());
        advance_all(stalls);
        queue().has_helper = !queue().pending.empty();
        if (!queue().has_helper)
            return nullptr;
    }
}

void start_helper() {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    Uncounted own_thread;
    queue().has_helper = pthread_create(&thread, nullptr, help, nullptr) == 0;
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    if (queue().has_helper)
        pthread_detach(thread);
}

bool any_pending(const OperationTest &test) {
    return std::any_of(queue().pending.begin(), queue().pending.end(), test);
}

void rest(RuntimeLock &lock, long long idle) {
    lock.unlock();
    if (idle < eager_time)
        sched_yield();
    else
        usleep(idle < second / 10 ? 100 : 2000);
    lock.lock();
}

// Keeps the last event true to what the thread waits for.
void tell_waiting(std::string &told, const Stalls &stalls) {
    Remark remark = stalls_describe(stalls);
    if (remark.text == told || queue().waiting_reports >= most_waiting_reports)
        return;
    queue().waiting_reports++;
    report_waiting(remark);
    told = remark.text;
}

} // namespace

void nccl_start(std::list<Operation> &group) {
    uint64_t number = ++queue().groups;
    bool leaves_process = false;
    for (Operation &operation : group) {
        operation.group = number;
        count_operation_issued(operation);
        leaves_process |= !operation.comm->name.empty() && operation.signature.kind > Kind::split;
    }
    queue().pending.splice(queue().pending.end(), group);
    Stalls stalls;
    advance_all(stalls);
    if (leaves_process && !queue().pending.empty() && !queue().has_helper)
        start_helper();
}

void nccl_wait(RuntimeLock &lock, const OperationTest &test) {
    std::string told;
    Stalls stalls;
    if (is_counting() && any_pending(test))
        pargrade_count_wait();
    for (long long moved_at = ticks(); any_pending(test); rest(lock, ticks() - moved_at)) {
        if (advance_all(stalls)) {
            moved_at = ticks();
            if (!any_pending(test))
                break;
        }
        if (ticks() - moved_at > eager_time)
            stalls_stop_if_hopeless(stalls);
        if (ticks() - moved_at > second / 4)
            tell_waiting(told, stalls);
    }
    if (!told.empty())
        report_resumed();
    count_operations_awaited(test);
}

void nccl_wait_for_stream(RuntimeLock &lock, int device, cudaStream_t stream) {
    if (!queue().pending.empty() || is_counting())
        nccl_wait(lock, [=](const Operation &operation) {
            return uses_stream(operation, device, stream);
        });
}

bool nccl_is_pending(int device, cudaStream_t stream) {
    Stalls stalls;
    advance_all(stalls);
    stalls_stop_if_deadlocked(stalls);
    return any_pending(
        [=](const Operation &operation) { return uses_stream(operation, device, stream); });
}

void nccl_linger() {
    RuntimeLock lock(runtime_lock());
    Stalls stalls;
    for (long long moved_at = ticks(); !queue().pending.empty() && ticks() - moved_at < second;
         rest(lock, eager_time))
        if (advance_all(stalls))
            moved_at = ticks();
    queue().pending.clear();
}

void nccl_abandon(const ncclComm *comm) {
    queue().pending.remove_if([=](const Operation &operation) { return operation.comm == comm; });
}

} // namespace pargrade_cuda
