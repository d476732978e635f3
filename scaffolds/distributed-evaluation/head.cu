#include <climits>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <cuda_runtime.h>
#include <mpi.h>
#include <nccl.h>

// Wrap CUDA and NCCL calls in this to stop at the first error.
#define CHECK(call) stop_on_error(error_text(call), __FILE__, __LINE__)

inline const char *error_text(cudaError_t status) {
    return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}

inline const char *error_text(ncclResult_t status) {
    return status == ncclSuccess ? nullptr : ncclGetErrorString(status);
}

inline void stop_on_error(const char *text, const char *file, int line) {
    if (!text)
        return;
    fprintf(stderr, "%s:%d: %s\n", file, line, text);
    MPI_Abort(MPI_COMM_WORLD, 1);
}

constexpr int MAX_CLASSES = 32, MAX_FEATURES = 64;

// The samples from `first` to first + count - 1 of the test set.
struct Shard {
    int first, count;
};

// One rank's part of the evaluation. Every pointer is to this rank's device memory.
struct Worker {
    int rank, ranks;
    int classes, features;
    const int *weights; // weights[c * features + j] is class c's weight for feature j
    int count;          // samples in this rank's shard; maybe none
    const int *x;       // x[j * count + i] is feature j of the shard's sample i
    const int *label;   // label[i] is its true class
    ncclComm_t comm;    // of all ranks
    cudaStream_t stream;
};

Shard shard_of(int total, int rank, int ranks);
void evaluate(const Worker &worker, int *confusion);
