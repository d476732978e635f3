// One launch, again and again: with the same result, and with others for every reason there is.
#include <cstdio>

constexpr int threads = 1 << 16;
__constant__ int factor;
__device__ int calls;

__global__ void sum(const int *in, int *out) {
    atomicAdd(out, *in * factor);
}

__global__ void count() {
    atomicAdd(&calls, 1);
}

__global__ void speak() {
    if (blockIdx.x + threadIdx.x == 0)
        printf(".");
}

int main() {
    int *in, *out, result;
    cudaMallocManaged(&in, sizeof *in);
    cudaMalloc(&out, sizeof *out);
    for (int round = 0; round < 16; round++) {
        int next = round < 12 ? 1 : 5;
        *in = round < 8 ? 1 : 2;
        cudaMemcpyToSymbol(factor, &next, sizeof next);
        if (round != 6)
            cudaMemset(out, 0, sizeof *out);
        sum<<<threads / 256, 256>>>(in, out);
        cudaMemcpy(&result, out, sizeof result, cudaMemcpyDeviceToHost);
        printf("%d ", result / threads);
    }
    for (int round = 0; round < 6; round++)
        count<<<threads / 256, 256>>>();
    for (int round = 0; round < 6; round++)
        speak<<<threads / 256, 256>>>();
    cudaMemcpyFromSymbol(&result, calls, sizeof result);
    printf(" %d\n", result / threads);
}
