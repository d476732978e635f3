// Barriers that count, threads that leave before one, and barriers around global memory.
#include "common.h"

__global__ void count(int *out) {
    int thirds = __syncthreads_count(threadIdx.x % 3 == 0);
    int all = __syncthreads_and(threadIdx.x < 100), not_all = __syncthreads_and(threadIdx.x < 99);
    int any = __syncthreads_or(threadIdx.x == 77), none = __syncthreads_or(0);
    if (threadIdx.x == 50)
        out[0] = thirds, out[1] = !!all, out[2] = !!not_all, out[3] = !!any, out[4] = !!none;
}

__global__ void leave_early(int *out, int n) {
    __shared__ int values[128];
    if (threadIdx.x >= n)
        return;
    values[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = values[n - 1 - threadIdx.x];
}

__global__ void fold_in_place(int *values, int n) {
    for (; n > 1; n = (n + 1) / 2) {
        if (threadIdx.x < n / 2)
            values[threadIdx.x] += values[n - 1 - threadIdx.x];
        __syncthreads();
    }
}

int main() {
    int *out = managed<int>(128);
    count<<<1, 100>>>(out);
    finish();
    show("votes", out, 5);
    leave_early<<<1, 128>>>(out, 41);
    finish();
    show("reversed", out, 5);
    fold_in_place<<<1, 64>>>(out, 41);
    finish();
    show("sum", out, 1);
}
