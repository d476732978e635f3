// Dynamic parallelism: a grid comes after all that the earlier grids of its stream have launched.
#include "common.h"

__global__ void note(int *log, int mark) {
    log[++log[0]] = mark;
}

__global__ void descend(int *log, int depth) {
    if (depth == 2)
        note<<<1, 1, 0, cudaStreamTailLaunch>>>(log, 99);
    note<<<1, 1>>>(log, depth);
    if (depth)
        descend<<<1, 1>>>(log, depth - 1);
    note<<<1, 1>>>(log, 10 + depth);
}

__global__ void count(int *total) {
    atomicAdd(total, 1);
}

__global__ void fan_out(int *total) {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    count<<<threadIdx.x + 1, 8, 0, stream>>>(total);
    atomicAdd(total + 1, cudaGetLastError());
    cudaStreamDestroy(stream);
}

int main() {
    int *log = managed<int>(8), *total = managed<int>(2);
    descend<<<1, 1>>>(log, 2);
    fan_out<<<2, 4>>>(total);
    finish();
    show("order", log, 8);
    show("total", total, 2);
}
