// NCCL's calls that make a real one faster, and come down to plainer ones here.
#include "../include/nccl.h"
#include "nccl_calls.hpp"

using namespace pargrade_cuda;

ncclResult_t ncclMemAlloc(void **out, size_t size) {
    LIBRARY_CALL;
    return cudaMalloc(out, size) ? ncclUnhandledCudaError : ncclSuccess;
}

ncclResult_t ncclMemFree(void *memory) {
    LIBRARY_CALL;
    return cudaFree(memory) ? ncclUnhandledCudaError : ncclSuccess;
}

ncclResult_t ncclCommRegister(ncclComm_t comm, void *memory, size_t, void **handle) {
    API_CALL;
    return call.give(handle, memory) ? ncclInvalidArgument : nccl_check(call, comm);
}

ncclResult_t ncclCommDeregister(ncclComm_t comm, void *) {
    API_CALL;
    return nccl_check(call, comm);
}

ncclResult_t ncclCommWindowRegister(ncclComm_t comm, void *memory, size_t, ncclWindow_t *window,
                                    int) {
    API_CALL;
    return call.give(window, memory) ? ncclInvalidArgument : nccl_check(call, comm);
}

ncclResult_t ncclCommWindowDeregister(ncclComm_t comm, ncclWindow_t) {
    API_CALL;
    return nccl_check(call, comm);
}

// cppcheck-suppress passedByValue ; as NCCL declares it
ncclResult_t ncclCommInitRankConfig(ncclComm_t *out, int ranks, ncclUniqueId id, int rank,
                                    ncclConfig_t *) {
    report_call(__func__, CALLER);
    LibraryWork waits(LibraryWork::of_the_program);
    return ncclCommInitRank(out, ranks, id, rank);
}
