// Races that graph algorithms have on purpose, and writes of one value by all.
#include "common.h"

constexpr int n = 500;

__device__ int neighbour(int v, int k) { return (v * (k + 2) + k + 1) % n; }

__global__ void expand(int *level, int now, bool *changed) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = 0; v < n && level[v] == now && k < 3; k++)
        if (level[neighbour(v, k)] == 0)
            level[neighbour(v, k)] = now + 1, *changed = true;
}

__global__ void relabel(int *label, bool *changed) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v < n && label[(v + 35) % n] < label[v])
        label[v] = label[(v + 35) % n], *changed = true;
}

__global__ void agree(int *out) {
    __shared__ int base;
    base = 7 * blockIdx.x;
    out[blockIdx.x * blockDim.x + threadIdx.x] = base;
}

int main() {
    int *values = managed<int>(n);
    bool *changed = managed<bool>(1);
    values[0] = 1;
    for (int now = 1; now == 1 || *changed; now++) {
        *changed = false;
        expand<<<4, 128>>>(values, now, changed);
        finish();
    }
    printf("levels %u\n", digest(values, n));
    for (int v = 0; v < n; v++)
        values[v] = v;
    do {
        *changed = false;
        relabel<<<4, 128>>>(values, changed);
        finish();
    } while (*changed);
    show("labels", values + n - 7, 7);
    agree<<<5, 100>>>(values);
    finish();
    printf("agreed %u\n", digest(values, n));
}
