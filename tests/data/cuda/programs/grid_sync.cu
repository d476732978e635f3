// A grid meets at its barrier, and each thread keeps its own and its block's memory across it.
#include "common.h"
#include <cooperative_groups.h>

namespace cg = cooperative_groups;

template <class T> __global__ void rotate(T *values, int rounds) {
    __shared__ int first;
    extern __shared__ int seen[];
    cg::grid_group grid = cg::this_grid();
    int rank = grid.thread_rank(), own = 0;
    if (!threadIdx.x)
        first = rank;
    seen[threadIdx.x] = rank;
    for (int round = 0; round < rounds; round++) {
        own += values[(rank + 50) % grid.size()];
        grid.sync();
        values[rank] = own + first + seen[blockDim.x - 1 - threadIdx.x];
        cg::sync(grid);
    }
}

int main() {
    int *values = managed<int>(240), rounds = 3;
    void *arguments[] = {&values, &rounds};
    for (int launch = 0; launch < 2; launch++) {
        CHECK(cudaLaunchCooperativeKernel((void *)rotate<int>, dim3(3, 2), 40, arguments, 160));
        finish();
        printf("%d %d %u\n", values[0], values[239], digest(values, 240));
    }
}
