// A matrix product through two-dimensional tiles in static shared memory.
#include "common.h"

constexpr int tile = 16;

__global__ void multiply(const int *a, const int *b, int *c, int n) {
    __shared__ int left[tile][tile], right[tile][tile + 1];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * tile + y, column = blockIdx.x * tile + x;
    int sum = 0;
    for (int start = 0; start < n; start += tile) {
        left[y][x] = row < n && start + x < n ? a[row * n + start + x] : 0;
        right[y][x] = column < n && start + y < n ? b[(start + y) * n + column] : 0;
        __syncthreads();
#pragma unroll
        for (int k = 0; k < tile; k++)
            sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    if (row < n && column < n)
        c[row * n + column] = sum;
}

int main() {
    int n = 37, *a = managed<int>(n * n), *b = managed<int>(n * n), *c = managed<int>(n * n);
    for (int i = 0; i < n * n; i++)
        a[i] = i % 7 - 3, b[i] = i % 11;
    multiply<<<dim3(3, 3), dim3(tile, tile)>>>(a, b, c, n);
    finish();
    int wrong = 0;
    for (int i = 0; i < n * n; i++) {
        int sum = 0;
        for (int k = 0; k < n; k++)
            sum += a[i / n * n + k] * b[k * n + i % n];
        wrong += sum != c[i];
    }
    printf("%d wrong, %u\n", wrong, digest(c, n * n));
}
