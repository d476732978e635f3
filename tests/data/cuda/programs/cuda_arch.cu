// Code that asks __CUDA_ARCH__ which side it is on.
#include "common.h"

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 600
__device__ double atomicAdd(double *address, double value) { return 0; }
#endif

__host__ __device__ int side() {
#ifdef __CUDA_ARCH__
    return 100 + threadIdx.x;
#else
    return 7;
#endif
}

__global__ void ask(int *out) {
    out[threadIdx.x] = side();
#if __CUDA_ARCH__ >= 700
    __shared__ int first;
    if (threadIdx.x == 0)
        first = 1000;
    __syncthreads();
    out[threadIdx.x] += first;
#endif
}

int main() {
    int *out = managed<int>(2);
    ask<<<1, 2>>>(out);
    finish();
    show("device", out, 2);
    printf("host: %d\n", side());
}
