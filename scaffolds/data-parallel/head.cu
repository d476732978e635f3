#include <cmath>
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

// One rank's part of the training. Every pointer is to this rank's device memory.
struct Worker {
    int features;
    int count, total; // samples on this rank (maybe none), and on all ranks together
    const double *x;  // x[j * count + i] is feature j of sample i
    const double *y;  // y[i] is the target of sample i
    double *weights;  // one for each feature; the same on every rank
    double *scratch;  // count + features + 1 values: zero at first, then as you left them
    ncclComm_t comm;  // of all ranks
    cudaStream_t stream;
};

double train_step(const Worker &worker, double rate);
