// Copies, a guarded launch whose size does not divide, and a grid-stride loop.
#include "common.h"

#include <vector>

__global__ void add(const float *__restrict__ a, const float *__restrict__ b, float *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        c[i] = a[i] + b[i];
}

__global__ void scale(float *c, float factor, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        c[i] *= factor;
}

int main() {
    const int n = 10007;
    size_t bytes = n * sizeof(float);
    std::vector<float> a(n), b(n), c(n);
    for (int i = 0; i < n; i++)
        a[i] = i, b[i] = 2 * i;
    float *da, *db, *dc;
    CHECK(cudaMalloc((void **)&da, bytes));
    CHECK(cudaMalloc(&db, bytes));
    CHECK(cudaMalloc(&dc, bytes));
    CHECK(cudaMemcpy(da, a.data(), bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(db, b.data(), bytes, cudaMemcpyDefault));
    add<<<(n + 255) / 256, 256>>>(da, db, dc, n);
    scale<<<3, 100>>>(dc, 2, n);
    CHECK(cudaMemcpy(da, dc, bytes, cudaMemcpyDeviceToDevice));
    CHECK(cudaMemcpy(c.data(), da, bytes, cudaMemcpyDeviceToHost));
    printf("%g %g %g %u\n", c[0], c[1], c[n - 1], digest(c.data(), n));
    CHECK(cudaFree(da));
}
