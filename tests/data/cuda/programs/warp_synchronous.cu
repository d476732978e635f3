// The last steps of a reduction within one warp: through volatile, and with __syncwarp.
#include "common.h"

__device__ void unrolled(volatile int *s, int i) {
    s[i] += s[i + 32];
    s[i] += s[i + 16];
    s[i] += s[i + 8];
    s[i] += s[i + 4];
    s[i] += s[i + 2];
    s[i] += s[i + 1];
}

__device__ void guarded(volatile int *s, int i) {
    for (int half = 32; half; half /= 2)
        if (i < half)
            s[i] += s[i + half];
}

__device__ void synchronized(int *s, int i) {
    for (int half = 32; half; half /= 2) {
        int sum = s[i] + s[i + half];
        __syncwarp();
        s[i] = sum;
        __syncwarp();
    }
}

__global__ void reduce(int *out) {
    __shared__ int s[128];
    int i = threadIdx.x;
    s[i] = i * i;
    __syncthreads();
    if (i < 64)
        s[i] += s[i + 64];
    __syncthreads();
    if (i < 32 && blockIdx.x == 0)
        unrolled(s, i);
    if (i < 32 && blockIdx.x == 1)
        guarded(s, i);
    if (i < 32 && blockIdx.x == 2)
        synchronized(s, i);
    if (i == 0)
        out[blockIdx.x] = s[0];
}

int main() {
    int *out = managed<int>(3);
    reduce<<<3, 128>>>(out);
    finish();
    show("sums of squares", out, 3);
}
