#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

constexpr int THREADS = 256, BLOCKS = 64, COUNT = BLOCKS * THREADS;

__device__ int own() { return blockIdx.x * blockDim.x + threadIdx.x; }

// The scaffold's own kernel is nobody's work.
__global__ void make_values(int *values) { values[own()] = own() * 7919 % 1000; }
