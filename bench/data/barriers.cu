// 2^20 threads, each of which passes eight barriers with a read and a write of shared memory
// between them. Prints the kernel's time in seconds.
#include <stdio.h>

constexpr int threads = 256, blocks = 4096, barriers = 8;

__global__ void rotate(int *out) {
    __shared__ int values[2][threads];
    int i = blockIdx.x * threads + threadIdx.x, value = i;
    for (int round = 0; round < barriers; round++) {
        values[round % 2][threadIdx.x] = value;
        __syncthreads();
        value = values[round % 2][(threadIdx.x + 1) % threads];
    }
    out[i] = value;
}

int main() {
    int *out;
    float milliseconds;
    cudaEvent_t start, end;
    cudaMallocManaged(&out, blocks * threads * sizeof *out);
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    cudaEventRecord(start);
    rotate<<<blocks, threads>>>(out);
    cudaEventRecord(end);
    cudaEventSynchronize(end);
    cudaEventElapsedTime(&milliseconds, start, end);
    for (int i = 0; i < blocks * threads; i++)
        if (out[i] != i / threads * threads + (i + barriers) % threads)
            return 1;
    printf("%f\n", milliseconds / 1000);
}
