// Faults that a GPU hides, and right kernels that look like them. Each mode prints "sum 64" there.
#include <cstdio>
#include <cstdlib>
#include <cstring>

__global__ void right(int *sum) { atomicAdd(sum, 1); }

__global__ void overrun(int *sum) {
    sum[1] = 1; // @overrun
    atomicAdd(sum, 1);
}

__global__ void no_barrier(int *sum) {
    __shared__ int ones[32];
    ones[threadIdx.x] = 1; // @written
    atomicAdd(sum, ones[threadIdx.x / 2]); // @no-barrier
}

__global__ void unset_sum(int *sum, int *unset) {
    atomicMax(sum, atomicAdd(unset, 1) + 1); // @unset-sum
}

__global__ void unset_most(int *unset) {
    atomicMax(unset, 64); // @unset-most
}

__global__ void unset_factor(int *sum, const float *unset, float zero) {
    atomicAdd(sum, *unset * zero + 1 == 1); // @unset-factor
}

__global__ void unset_unused(int *sum, const int *unset, int *spare) {
    spare[blockIdx.x * 32 + threadIdx.x] = *unset;
    atomicAdd(sum, 1);
}

__global__ void last_block_sums(int *sum, int *parts) {
    long long start = clock64();
    while (blockIdx.x && clock64() - start < 2000000) {
    }
    if (blockIdx.x == 0)
        parts[0] = 32; // @part
    else
        *sum = parts[0] + 32; // @order
}

__global__ void found_flag(int *sum) {
    if (!*sum && threadIdx.x == 5)
        *sum = 64;
}

__global__ void lost_update(int *sum) {
    *sum += 1; // @lost-update
}

int main(int, char **arguments) {
    int *sum, *unset, *spare, result = 0;
    cudaMalloc(&sum, sizeof *sum);
    cudaMalloc(&unset, sizeof *unset);
    cudaMalloc(&spare, 64 * sizeof *spare);
    cudaMemset(sum, 0, sizeof *sum);
    cudaMemset(spare, 0, 64 * sizeof *spare);
#define MODE(name) if (!strcmp(arguments[1], name))
    MODE("right") right<<<2, 32>>>(sum);
    MODE("overrun") overrun<<<2, 32>>>(sum);
    MODE("no-barrier") no_barrier<<<2, 32>>>(sum);
    MODE("unset-sum") unset_sum<<<2, 32>>>(sum, unset);
    MODE("unset-most") unset_most<<<2, 32>>>(sum = unset);
    MODE("unset-factor") unset_factor<<<2, 32>>>(sum, (float *)unset, 0);
    MODE("unset-unused") unset_unused<<<2, 32>>>(sum, unset, spare);
    MODE("order") last_block_sums<<<2, 1>>>(sum, spare);
    MODE("aborts") lost_update<<<2, 32>>>(sum), abort();
    MODE("flag") found_flag<<<2, 32>>>(sum);
    cudaMemcpy(&result, sum, sizeof result, cudaMemcpyDeviceToHost);
    printf("sum %d\n", result);
}
