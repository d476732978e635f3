// What NCCL's calls have in common.
#pragma once

#include "call.hpp"
#include "nccl_queue.hpp"

namespace pargrade_cuda {

// Leaves a warning, and the text for ncclGetLastError.
ncclResult_t nccl_fail(const Call &call, ncclResult_t result, const std::string &why);
// Fails unless the communicator exists.
ncclResult_t nccl_check(const Call &call, ncclComm_t comm);

Operation nccl_operation(const Call &call, ncclComm_t comm, Signature signature);
// Starts the operation, or keeps it for ncclGroupEnd. The making of a communicator is waited for.
ncclResult_t nccl_issue(Call &call, const Operation &operation);

} // namespace pargrade_cuda
