// Wrong uses of memory.
#include "cases.h"

#include <assert.h>
#include <vector>

__constant__ float weights[8];
__device__ int table[1024], after_table[4];
int host_array[32];
const int host_constants[] = {1, 2, 3};

__global__ void no_guard(int *values) {
    values[blockIdx.x * blockDim.x + threadIdx.x] = 1; // global_write: thread (4,0,0) of block (3,0,0) in no_guard writes 4 bytes at offset 400, reaching 4 bytes past the end of an allocation of 400 bytes
}

__device__ int left_of(const int *values, int i) {
    return values[i - 1]; // global_read: 4 bytes before the start of an allocation
}

__global__ void shift(int *to, const int *from) { to[threadIdx.x] = left_of(from, threadIdx.x); }

__global__ void first_of(int *to, const int *from) {
    *to = from[threadIdx.x]; // host_constant: host pointer in a kernel
}

__global__ void small_tile(int *out) {
    __shared__ int tile[16], next[16];
    next[threadIdx.x % 16] = 0;
    tile[threadIdx.x] = 1; // shared: past the end of tile (64 bytes of shared memory)
    __syncthreads();
    out[threadIdx.x] = tile[0] + next[0];
}

__global__ void dynamic_tile() {
    extern __shared__ float tile[];
    tile[threadIdx.x] = 1; // dynamic: dynamic shared memory (the launch asked for 32 bytes)
}

__global__ void both_kinds(int *out) {
    __shared__ int tile[8192];
    tile[threadIdx.x] = 1; // both_kinds: a GPU refuses both_kinds: it uses more than 48 KiB
    __syncthreads();
    out[0] = tile[0];
}

__global__ void weigh(float *out) {
    out[threadIdx.x] = weights[threadIdx.x]; // constant: past the end of weights (32 bytes of constant memory)
}

__global__ void tabulate(int from) {
    // host_sets, other
    table[from + threadIdx.x] = 1; // variable: past the end of table (4096 bytes of global memory)
}

__global__ void clear(int *values) {
    // freed: use after free
    // heap: host pointer in a kernel
    // stack: host pointer in a kernel
    // host_global: host pointer in a kernel
    // variable_passed: through an address that the host took
    // null: null pointer in a kernel
    // misaligned: misaligned address
    // foreign: of device 0 while it runs on device 1
    values[threadIdx.x] = 0; // unawaited, other
}

__global__ void copy_row(int *to, const int *from, int n) {
    memcpy(to, from, n * sizeof(int)); // kernel_memcpy: reads 404 bytes
}

__global__ void own_array(int *out, int last) {
    int digits[4] = {1, 2, 3, 4};
    for (int i = 0; i <= last; i++)
        *out += digits[i]; // own_array: past the end of one of its own arrays
}

__global__ void insist(int n) {
    assert(threadIdx.x < n); // assertion: assert(threadIdx.x < n) failed in insist, thread (3,0,0)
}

__global__ void chatter() {
    printf("hello\n"); // lost_output, warning: what a kernel printed is lost
}

int main(int, char **argv) {
    int *values, local[32], *managed;
    cudaMalloc(&values, 100 * sizeof(int)); // global_write, other
    cudaMallocManaged(&managed, sizeof local);
    std::vector<int> heap(32);
    CASE(global_write) no_guard<<<4, 32>>>(values);
    CASE(global_read) shift<<<1, 32>>>(zeros<int>(32), values);
    CASE(shared) small_tile<<<1, 32>>>(values);
    CASE(dynamic) dynamic_tile<<<1, 32, 32>>>();
    CASE(both_kinds) both_kinds<<<1, 32, 20000>>>(values);
    CASE(constant) weigh<<<1, 9>>>(zeros<float>(9));
    CASE(variable) tabulate<<<1, 32>>>(1000);
    CASE(freed) {
        cudaFree(values); // freed, other
        zeros<int>(100);
        clear<<<1, 32>>>(values);
    }
    CASE(heap) clear<<<1, 32>>>(heap.data());
    CASE(stack) clear<<<1, 32>>>(local);
    CASE(host_global) clear<<<1, 32>>>(host_array);
    CASE(host_constant) first_of<<<1, 1>>>(values, host_constants);
    CASE(null) clear<<<1, 32>>>(NULL);
    CASE(misaligned) clear<<<1, 32>>>((int *)((char *)values + 2));
    CASE(foreign) cudaSetDevice(1), clear<<<1, 32>>>(values);
    CASE(kernel_memcpy) copy_row<<<1, 1>>>(zeros<int>(200), values, 101);
    CASE(assertion) insist<<<1, 4>>>(3);
    CASE(lost_output) chatter<<<1, 1>>>();
    CASE(host_read) printf("%d\n", values[3]); // host_read: device pointer on the host: the host reads 4 bytes
    CASE(host_memcpy) memcpy(values, local, 40); // host_memcpy: device pointer on the host: the host writes 40 bytes
    CASE(host_overrun) managed[32] = 0; // host_overrun: past the end of an allocation of 128 bytes in managed memory
    CASE(host_variable) after_table[0] = 1; // host_variable, warning: Use cudaMemcpyToSymbol
    CASE(host_sets) {
        table[0] = 1; // host_sets: which kernels do not see
        tabulate<<<1, 32>>>(0);
    }
    CASE(host_gets) {
        tabulate<<<1, 32>>>(0);
        cudaDeviceSynchronize();
        printf("%d\n", table[0]); // host_gets: use cudaMemcpyFromSymbol
    }
    CASE(variable_passed) clear<<<1, 32>>>(table);
    CASE(variable_copied) cudaMemcpy(local, table, 4, cudaMemcpyDeviceToHost); // variable_copied, warning: the host cannot take the address of table
    CASE(own_array) own_array<<<1, 1>>>(zeros<int>(1), 4);
    CASE(unawaited) {
        clear<<<1, 32>>>(managed);
        printf("%d\n", managed[5]); // unawaited: missing synchronization
    }
    CASE(long_copy) cudaMemcpy(values, heap.data(), 404, cudaMemcpyHostToDevice); // long_copy, warning: cudaMemcpy failed with "invalid argument": the destination is at offset 0, reaching 4 bytes past
    CASE(too_many_threads) clear<<<1, 2048>>>(values); // too_many_threads, goes on: refuses to launch clear with a grid of (1,1,1) and blocks of (2048,1,1)
}
