// Three-dimensional grids and blocks, and how their threads fall into warps.
#include "common.h"

__global__ void place(int *cells, int *leaders) {
    dim3 copy = threadIdx, shape = blockDim;
    dim3 size(gridDim.x * shape.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
    uint3 at = make_uint3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                          blockIdx.z * blockDim.z + threadIdx.z);
    const unsigned *volatile depth = &copy.z;
    int code = 10000 * *depth + 100 * threadIdx.y + threadIdx.x;
    int cell = (at.z * size.y + at.y) * size.x + at.x;
    cells[cell] = code + 1000000 * (blockIdx.x + 2 * blockIdx.y + 6 * blockIdx.z);
    leaders[cell] = __shfl_sync(~0u, code, 0);
}

int main() {
    dim3 grid(2, 3, 2), block(8, 3, 4), plain;
    int n = 12 * 96, *cells = managed<int>(n), *leaders = managed<int>(n);
    place<<<grid, block>>>(cells, leaders);
    finish();
    printf("%u %u %d %d\n", digest(cells, n), digest(leaders, n), cells[n - 1], leaders[n - 1]);
    printf("%u %u %u\n", plain.x, plain.y, plain.z);
}
