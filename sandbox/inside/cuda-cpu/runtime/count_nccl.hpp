// Carries the chain through NCCL. An operation ends in the background, so its rank's chain takes it
// in only when the program waits for it; else the count would depend on timing.
#pragma once

#include "nccl_queue.hpp"

namespace pargrade_cuda {

// All of these do nothing unless the build is counted.
void count_operation_issued(Operation &operation);
void count_operation_finished(const Operation &operation);
// The program has waited for the operations that pass the test.
void count_operations_awaited(const OperationTest &test);

// The operation cannot end before `stamp`.
inline void operation_follows(Operation &operation, CountStamp stamp) {
    operation.cause = stamp.time > operation.cause.time ? stamp : operation.cause;
}

} // namespace pargrade_cuda
