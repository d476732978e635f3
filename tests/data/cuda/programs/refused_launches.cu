// Launches that a GPU refuses set the error, run nothing, and let the program go on.
#include "common.h"

__global__ void count(int *runs) { atomicExch(runs, 1); }
__global__ void __launch_bounds__(128) bounded(int *runs) { atomicExch(runs, 1); }

static void report(const char *what, int *runs) {
    cudaError_t error = cudaGetLastError();
    CHECK(cudaDeviceSynchronize());
    printf("%s: %s, ran %d\n", what, cudaGetErrorString(error), *runs);
    *runs = 0;
}

int main() {
    int *runs = managed<int>(1);
    count<<<1, 1025>>>(runs), report("1025 threads", runs);
    count<<<1, dim3(32, 33)>>>(runs), report("32 x 33 threads", runs);
    count<<<1, dim3(1, 1, 65)>>>(runs), report("65 deep", runs);
    count<<<0, 32>>>(runs), report("no blocks", runs);
    count<<<1, 0>>>(runs), report("no threads", runs);
    count<<<dim3(1, 65536), 1>>>(runs), report("65536 high", runs);
    count<<<1, 1, 49153>>>(runs), report("too much shared memory", runs);
    bounded<<<1, 129>>>(runs), report("beyond its bounds", runs);
    count<<<dim3(1, 65535), 1, 49152>>>(runs), report("at the limits", runs);
    count<<<1, dim3(4, 4, 64)>>>(runs), report("at the limits", runs);
}
