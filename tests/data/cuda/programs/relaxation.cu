// Races that later rounds make good, and memory that is read unset but never counts.
#include "common.h"

constexpr int n = 200;

__global__ void rise(int *label, int *more) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v + 1 < n && label[v + 1] > label[v])
        label[v] = label[v + 1], *more = 1;
}

__global__ void fall_in_one_block(float *distance) {
    int v = threadIdx.x;
    for (bool more = true; more;) {
        bool lower = v + 1 < n && distance[v + 1] + 1 < distance[v];
        if (lower)
            distance[v] = distance[v + 1] + 1;
        more = __syncthreads_or(lower);
        __syncthreads();
    }
}

__global__ void find_roots(int *parent) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    while (v < n && parent[v] != parent[parent[v]])
        parent[v] = parent[parent[v]];
}

__global__ void sieve(int *composite) {
    int p = 2 + threadIdx.x;
    for (int multiple = p * p; !composite[p] && multiple < n; multiple += p)
        composite[multiple] = 1;
}

__global__ void pairs(int *out, int count) {
    __shared__ int tile[64];
    if (threadIdx.x < count)
        tile[threadIdx.x] = threadIdx.x;
    __syncthreads();
    int sum = tile[threadIdx.x] + tile[threadIdx.x ^ 1];
    __syncthreads();
    if (threadIdx.x < count)
        out[threadIdx.x] = sum;
}

int main() {
    int *values = managed<int>(n), *more = managed<int>(1), *composite = managed<int>(n);
    float *distance = managed<float>(n);
    for (int v = 0; v < n; v++)
        values[v] = v, distance[v] = v == n - 1 ? 0 : 1000 + 2 * (n - v);
    do {
        *more = 0;
        rise<<<2, 128>>>(values, more);
        finish();
    } while (*more);
    show("labels", values, 2);
    fall_in_one_block<<<1, n>>>(distance);
    finish();
    printf("distance %.0f\n", distance[0]);
    for (int v = 0; v < n; v++)
        values[v] = v % 50 ? v - 1 : v;
    find_roots<<<2, 128>>>(values);
    finish();
    show("roots", values + 98, 4);
    sieve<<<1, 13>>>(composite);
    finish();
    show("composite", composite + 188, 6);
    pairs<<<1, 64>>>(values, 10);
    finish();
    show("pairs", values + 7, 3);
}
