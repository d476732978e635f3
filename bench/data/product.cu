// The product of two 384 x 384 matrices, in tiles of 16 x 16. Prints the kernel's time in seconds.
#include <stdio.h>
#include <vector>

constexpr int n = 384, tile = 16;

__global__ void multiply(const float *a, const float *b, float *c) {
    __shared__ float left[tile][tile], right[tile][tile];
    int x = threadIdx.x, y = threadIdx.y;
    int row = blockIdx.y * tile + y, column = blockIdx.x * tile + x;
    float sum = 0;
    for (int start = 0; start < n; start += tile) {
        left[y][x] = a[row * n + start + x];
        right[y][x] = b[(start + y) * n + column];
        __syncthreads();
        for (int k = 0; k < tile; k++)
            sum += left[y][k] * right[k][x];
        __syncthreads();
    }
    c[row * n + column] = sum;
}

int main() {
    std::vector<float> host(n * n, 1);
    float *matrices[3], milliseconds;
    for (float *&matrix : matrices) {
        cudaMalloc(&matrix, n * n * sizeof *matrix);
        cudaMemcpy(matrix, host.data(), n * n * sizeof *matrix, cudaMemcpyHostToDevice);
    }
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    cudaEventRecord(start);
    multiply<<<dim3(n / tile, n / tile), dim3(tile, tile)>>>(matrices[0], matrices[1], matrices[2]);
    cudaEventRecord(end);
    cudaMemcpy(host.data(), matrices[2], n * n * sizeof(float), cudaMemcpyDeviceToHost);
    cudaEventElapsedTime(&milliseconds, start, end);
    for (float value : host)
        if (value != n)
            return 1;
    printf("%f\n", milliseconds / 1000);
}
