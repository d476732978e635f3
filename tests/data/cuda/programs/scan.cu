// A prefix sum over several blocks, with barriers in a loop and in a device function.
#include "common.h"

template <int size> __device__ int block_scan(int value) {
    __shared__ int buffers[2][size];
    int side = 0;
    buffers[0][threadIdx.x] = value;
    for (int step = 1; step < size; step *= 2, side ^= 1) {
        __syncthreads();
        int before = threadIdx.x >= step ? buffers[side][threadIdx.x - step] : 0;
        buffers[side ^ 1][threadIdx.x] = buffers[side][threadIdx.x] + before;
    }
    return buffers[side][threadIdx.x];
}

template <int size> __global__ void scan(int *values, int *totals, int n) {
    int i = blockIdx.x * size + threadIdx.x, sum = block_scan<size>(i < n ? values[i] : 0);
    if (i < n)
        values[i] = sum;
    if (totals && threadIdx.x == size - 1)
        totals[blockIdx.x] = sum;
}

__global__ void carry(int *values, const int *totals, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (blockIdx.x && i < n)
        values[i] += totals[blockIdx.x - 1];
}

int main() {
    int n = 3000, blocks = 24, *values = managed<int>(n), *totals = managed<int>(blocks);
    for (int i = 0; i < n; i++)
        values[i] = i + 1;
    scan<128><<<blocks, 128>>>(values, totals, n);
    scan<32><<<1, 32>>>(totals, NULL, blocks);
    carry<<<blocks, 128>>>(values, totals, n);
    finish();
    int wrong = 0;
    for (int i = 0; i < n; i++)
        wrong += values[i] != (i + 1) * (i + 2) / 2;
    printf("%d wrong, last %d\n", wrong, values[n - 1]);
}
