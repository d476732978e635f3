// Atomics in shared memory: private bins, and a queue whose length is looked at first.
#include "common.h"

__global__ void histogram(const unsigned char *text, int n, int *bins) {
    __shared__ int own[8];
    if (threadIdx.x < 8)
        own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&own[text[i] / 32], 1);
    __syncthreads();
    if (threadIdx.x < 8)
        atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

__global__ void enqueue(int *out) {
    __shared__ int length, least;
    __shared__ char queue[10];
    if (threadIdx.x == 0)
        length = 0, least = 1000;
    __syncthreads();
    if (length < 10) {
        int slot = atomicAdd(&length, 1);
        if (slot < 10)
            queue[slot] = 1;
    }
    if (200 - (int)threadIdx.x < least)
        atomicMin(&least, 200 - threadIdx.x);
    __syncthreads();
    if (threadIdx.x < 10)
        atomicAdd(out, queue[threadIdx.x]);
    out[1] = least;
}

int main() {
    int n = 20000, *bins = managed<int>(8), *out = managed<int>(2);
    unsigned char *text = managed<unsigned char>(n);
    for (int i = 0; i < n; i++)
        text[i] = i * i % 251;
    histogram<<<7, 96>>>(text, n, bins);
    enqueue<<<1, 96>>>(out);
    finish();
    show("bins", bins, 8);
    show("queue", out, 2);
}
