// Missing barriers, barriers that cannot complete, and waits that need a real GPU.
#include "cases.h"

__global__ void reverse(int *out) {
    __shared__ int tile[64];
    tile[threadIdx.x] = threadIdx.x; // reverse, other
    out[threadIdx.x] = tile[63 - threadIdx.x]; // reverse: race: thread (32,0,0) of block (0,0,0) reads offset 124 of tile
}

__global__ void broadcast(int *out) {
    __shared__ int first;
    if (threadIdx.x == 0)
        first = 5; // broadcast, other
    out[threadIdx.x] = first; // broadcast: race: thread (1,0,0) of block (0,0,0) reads offset 0 of first
}

__global__ void raised_flag(int *out) {
    __shared__ int found;
    if (threadIdx.x == 0)
        found = 0;
    __syncthreads();
    if (!found) // raised_flag, warning: race: thread (1,0,0) of block (0,0,0) reads offset 0 of found
        found = 1; // raised_flag, other
    __syncthreads();
    out[threadIdx.x] = found;
}

__global__ void other_flag(int *out, int first, int then) {
    __shared__ int flag;
    if (threadIdx.x == 0)
        flag = first;
    __syncthreads();
    // lowered_flag, warning: reads offset 0 of flag
    // found_index, warning: reads offset 0 of flag
    // no_flag: reads offset 0 of flag
    if (flag == first)
        flag = then;
    __syncthreads();
    out[threadIdx.x] = flag;
}

__global__ void second_barrier(int *out) {
    __shared__ int tile[64];
    int sum = 0;
    for (int round = 0; round < out[0] + 3; round++) {
        tile[threadIdx.x] = round; // second_barrier, other
        __syncthreads();
        sum += tile[63 - threadIdx.x]; // second_barrier: with no barrier in between
    }
    out[1 + threadIdx.x] = sum;
}

__global__ void within_warp(int *out) {
    __shared__ int tile[32];
    tile[threadIdx.x] = 1;
    __syncwarp();
    if (threadIdx.x < 16)
        tile[threadIdx.x] += tile[threadIdx.x + 16]; // within_warp: race: thread (8,0,0)
    if (threadIdx.x < 8)
        out[threadIdx.x] = tile[threadIdx.x + 8]; // within_warp, other
}

__global__ void wrong_barrier(int *out) {
    __shared__ char tile[64];
    tile[threadIdx.x] = 1; // wrong_barrier: offset 32 of tile
    __syncwarp();
    out[threadIdx.x] = tile[threadIdx.x ^ 32]; // wrong_barrier, other
}

__global__ void uncleared_bins(int *out) {
    __shared__ int bins[4];
    if (threadIdx.x < 4)
        bins[threadIdx.x] = 0; // uncleared_bins, other
    atomicAdd(&bins[threadIdx.x % 4], 1); // uncleared_bins: updates offset 0 of bins
    __syncthreads();
    out[threadIdx.x] = bins[0];
}

__global__ void early_total(int *out) {
    __shared__ int total;
    total = 0;
    __syncthreads();
    atomicAdd(&total, 1); // early_total: writes offset 0 of total
    if (threadIdx.x == 0)
        *out = total; // early_total, other
}

__global__ void global_exchange(int *values, int *out) {
    values[threadIdx.x] = threadIdx.x + 1; // global_exchange: in global memory, which another thread read with no barrier
    out[threadIdx.x] = values[(threadIdx.x + 1) % 64]; // global_exchange, other
}

__global__ void across_blocks(int *sum) {
    if (threadIdx.x == 0)
        *sum += blockIdx.x + 1; // across_blocks: in another block
}

__global__ void far_apart(int *values) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    values[i] = i + 1; // far_apart, other
    if (i == gridDim.x * blockDim.x - 1)
        values[i] += values[0] + values[1]; // far_apart: in another block
}

__global__ void extreme(int *best, int sign) {
    int value = sign * (int)threadIdx.x;
    if (sign * value > sign * *best)
        // lowers: race
        // raises: race
        *best = value;
}

__global__ void cleared_late(int *total) {
    if (blockIdx.x == 0 && threadIdx.x == 0)
        *total = 0; // cleared_late, other
    __syncthreads();
    atomicAdd(total, 1); // cleared_late: of block (1,0,0) updates offset 0
}

__global__ void two_barriers(int *out) {
    if (threadIdx.x < 32)
        __syncthreads(); // two_barriers, other
    else
        __syncthreads(); // two_barriers: different barriers: thread (32,0,0)
}

__global__ void barrier_in_if(int *out) {
    for (unsigned step = 64; step; step /= 2)
        if (threadIdx.x < step)
            __syncthreads(); // barrier_in_if, warning: only 32 of the 64 threads
}

__global__ void any_winner(int *out) {
    __shared__ int winner;
    winner = threadIdx.x; // any_winner, warning: race
    __syncthreads();
    out[threadIdx.x] = winner;
}

__global__ void stuck(int *out) {
    if (threadIdx.x < 16)
        out[threadIdx.x] = __shfl_down_sync(~0u, 1, 8); // stuck: a barrier can never complete
    __syncthreads(); // stuck, other
}

__global__ void grid_barrier(int *arrived) {
    atomicAdd(arrived, 1);
    while (atomicAdd(arrived, 0) < gridDim.x) { // grid_barrier, unsupported: waits for a later block
    }
}

__global__ void reconverging(int *out) {
    __shared__ volatile int tile[32];
    tile[threadIdx.x] = 1;
    if (threadIdx.x < 16)
        tile[threadIdx.x] += tile[threadIdx.x + 16];
    out[threadIdx.x] = tile[0]; // reconverging, unsupported: warp-synchronous code
}

int main(int, char **argv) {
    int *out = zeros<int>(100);
    CASE(reverse) reverse<<<1, 64>>>(out);
    CASE(broadcast) broadcast<<<1, 64>>>(out);
    CASE(raised_flag) raised_flag<<<1, 64>>>(out);
    CASE(lowered_flag) other_flag<<<1, 64>>>(out, 1, 0);
    CASE(found_index) other_flag<<<1, 64>>>(out, -1, 7);
    CASE(no_flag) other_flag<<<1, 64>>>(out, 1, 2);
    CASE(second_barrier) second_barrier<<<1, 64>>>(out);
    CASE(within_warp) within_warp<<<1, 32>>>(out);
    CASE(wrong_barrier) wrong_barrier<<<1, 64>>>(out);
    CASE(uncleared_bins) uncleared_bins<<<1, 64>>>(out);
    CASE(early_total) early_total<<<1, 64>>>(out);
    CASE(global_exchange) global_exchange<<<1, 64>>>(zeros<int>(64), out);
    CASE(across_blocks) across_blocks<<<4, 32>>>(out);
    CASE(far_apart) far_apart<<<2048, 256>>>(zeros<int>(2048 * 256));
    CASE(lowers) extreme<<<1, 64>>>(out, -1);
    CASE(raises) extreme<<<1, 64>>>(out, 1);
    CASE(cleared_late) cleared_late<<<2, 32>>>(out);
    CASE(two_barriers) two_barriers<<<1, 64>>>(out);
    CASE(barrier_in_if) barrier_in_if<<<1, 64>>>(out);
    CASE(any_winner) any_winner<<<1, 64>>>(out);
    CASE(stuck) stuck<<<1, 32>>>(out);
    CASE(grid_barrier) grid_barrier<<<2, 1>>>(out);
    CASE(reconverging) reconverging<<<1, 32>>>(out);
}
