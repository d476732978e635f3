// Iterates a random number generator from many seeds. A hand-in defines REPEATS or ON_THE_CPU.
#include <cstdio>
#include <cstdlib>

#ifndef REPEATS
#define REPEATS 1
#endif

constexpr unsigned BLOCKS = 4, THREADS = 64, N = BLOCKS * THREADS;

__host__ __device__ unsigned iterate(unsigned state, int steps) {
    for (int step = 0; step < steps; step++)
        state = (state ^ state >> 13) * 1664525u + 1013904223u;
    return state;
}

__global__ void iterate_all(unsigned *states, int steps) {
    unsigned i = blockIdx.x * THREADS + threadIdx.x;
    states[i] = iterate(i, steps);
}

int main(int, char **words) {
    int steps = atoi(words[1]);
    unsigned *states, results[N], sum = 0;
    cudaMalloc(&states, sizeof results);
#ifdef ON_THE_CPU
    iterate_all<<<BLOCKS, THREADS>>>(states, 0);
    for (unsigned i = 0; i < N; i++)
        results[i] = iterate(i, steps);
#else
    for (int round = 0; round < REPEATS; round++)
        iterate_all<<<BLOCKS, THREADS>>>(states, steps);
    cudaMemcpy(results, states, sizeof results, cudaMemcpyDeviceToHost);
#endif
    for (unsigned result : results)
        sum += result;
    printf("sum %u\n", sum);
}
