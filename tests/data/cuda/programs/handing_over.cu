// Data handed over without a barrier: a lock, a flag, and the last block to finish.
#include "common.h"

__device__ int lock, finished;

__global__ void locked(volatile int *sum) {
    while (atomicCAS(&lock, 0, 1) != 0) {
    }
    __threadfence();
    *sum = *sum + threadIdx.x;
    __threadfence();
    atomicExch(&lock, 0);
}

__global__ void flagged(int *out) {
    __shared__ volatile int ready;
    __shared__ int message;
    if (threadIdx.x == 0)
        ready = 0;
    __syncthreads();
    if (threadIdx.x == 64) {
        message = 42;
        __threadfence_block();
        ready = 1;
    } else if (threadIdx.x == 0) {
        while (!ready) {
        }
        __threadfence_block();
        *out = message;
    }
}

__global__ void last_block(int *parts, int *out) {
    __shared__ bool last;
    if (threadIdx.x == 0) {
        parts[blockIdx.x] = blockIdx.x + 1;
        __threadfence();
        last = atomicAdd(&finished, 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (last && threadIdx.x < gridDim.x)
        atomicAdd(out, parts[threadIdx.x]);
}

int main() {
    int *out = managed<int>(3);
    int *parts = managed<int>(20);
    locked<<<3, 40>>>(out);
    flagged<<<1, 96>>>(out + 1);
    last_block<<<20, 32>>>(parts, out + 2);
    finish();
    show("handed over", out, 3);
}
