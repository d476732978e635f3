// Dynamic shared memory: carved up, in a template, and above 48 KiB.
#include "common.h"

extern __shared__ int everywhere[];

__device__ int mirrored(int count) { return everywhere[count - 1 - threadIdx.x]; }

__global__ void carve(int *out) {
    extern __shared__ double doubles[];
    int *ints = (int *)(doubles + blockDim.x);
    doubles[threadIdx.x] = threadIdx.x * 0.5;
    ints[threadIdx.x] = 100 * threadIdx.x;
    __syncthreads();
    int other = (threadIdx.x + 1) % blockDim.x;
    out[threadIdx.x] = ints[other] + (int)(2 * doubles[other]);
}

template <class T> __global__ void total(T *out) {
    extern __shared__ __align__(sizeof(double)) unsigned char raw[];
    T *values = reinterpret_cast<T *>(raw);
    values[threadIdx.x] = threadIdx.x;
    for (unsigned half = blockDim.x / 2; half; half >>= 1) {
        __syncthreads();
        if (threadIdx.x < half)
            values[threadIdx.x] += values[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        *out = values[0];
}

__global__ void large(int *out, int count) {
    for (int i = threadIdx.x; i < count; i += blockDim.x)
        everywhere[i] = i;
    __syncthreads();
    out[threadIdx.x] = mirrored(count);
}

int main() {
    int *out = managed<int>(6);
    double *sum = managed<double>(1);
    carve<<<1, 6, 6 * (sizeof(double) + sizeof(int))>>>(out);
    total<<<1, 1024, 1024 * sizeof(double)>>>(sum);
    finish();
    show("carved", out, 6);
    printf("%g\n", *sum);
    CHECK(cudaFuncSetAttribute(large, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000));
    large<<<1, 6, 60000>>>(out, 15000);
    finish();
    show("large", out, 6);
}
