// One NCCL call of one rank, moved along piece by piece without ever blocking.
#pragma once

#include "nccl_board.hpp"

#include <functional>

namespace pargrade_cuda {

struct Operation {
    Signature signature;
    const char *name;
    ncclComm *comm;
    const char *from;
    char *to;
    cudaStream_t stream;
    Frames frames;
    std::function<void()> then; // called when it has finished
    uint64_t group;             // shared by the calls of one ncclGroupEnd

    bool begun, finished;
    size_t done;   // bytes
    Ranks awaited; // whom the last attempt waited for

    CountStamp issued, cause; // see count_nccl.hpp
};

size_t type_size(ncclDataType_t type);
// The bytes that the rank takes from `from`, and puts into `to`.
size_t bytes_taken(const Operation &operation);
size_t bytes_given(const Operation &operation);

// Does what can be done now. False if that was nothing.
bool operation_advance(Operation &operation);

// "ncclAllReduce of 100 floats", "ncclSend of 4 ints to rank 1".
std::string signature_title(const Signature &signature);
// "rank 2", "ranks 0, 1".
std::string ranks_title(Ranks ranks);

// to[i] = to[i] REDUCTION from[i]. An average is summed, then divided by `divisor`.
void reduce_into(char *to, const char *from, size_t size, const Signature &signature, int divisor);

} // namespace pargrade_cuda
