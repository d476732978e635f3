// The NCCL calls of this process that have not finished. As on a GPU, a call returns at once and
// the wait comes when the host next needs its stream. All of this is under the runtime's lock.
#pragma once

#include "nccl_operation.hpp"

#include <list>
#include <mutex>

namespace pargrade_cuda {

using RuntimeLock = std::unique_lock<std::mutex>;
using OperationTest = std::function<bool(const Operation &)>;

// Starts the calls of one group, and empties the list.
void nccl_start(std::list<Operation> &group);
// Waits until no call that passes the test is left, or stops the program if that cannot happen.
void nccl_wait(RuntimeLock &lock, const OperationTest &test);
void nccl_wait_for_stream(RuntimeLock &lock, int device, cudaStream_t stream);
bool nccl_is_pending(int device, cudaStream_t stream);
// Gives the peers a moment to take what is still on its way.
void nccl_linger();
void nccl_abandon(const ncclComm *comm);

} // namespace pargrade_cuda
