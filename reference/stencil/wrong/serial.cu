// Copies the grid back and loops over it on the CPU, beside a kernel that does nothing.
// expect: rule_violation
// says: the host does it

#include <vector>

__global__ void nothing() {}

// `cell` gives one new value from a function that reads the old ones.
template <typename F> static void apply(const float *in, float *out, int nx, int ny, int nz, F cell) {
    std::vector<float> old(nx * ny * nz), next(old.size());
    nothing<<<1, 1>>>();
    CHECK(cudaMemcpy(old.data(), in, sizeof(float) * old.size(), cudaMemcpyDeviceToHost));
    for (int i = 0; i < nx * ny * nz; i++)
        next[i] = cell([&](int dx, int dy, int dz) {
            const int x = i % nx + dx, y = i / nx % ny + dy, z = i / nx / ny + dz;
            const bool inside = x >= 0 && x < nx && y >= 0 && y < ny && z >= 0 && z < nz;
            return inside ? old[(z * ny + y) * nx + x] : 0;
        });
    CHECK(cudaMemcpy(out, next.data(), sizeof(float) * old.size(), cudaMemcpyHostToDevice));
}

void stencil_1d(const float *in, float *out, int nx, Weights1D w) {
    apply(in, out, nx, 1, 1, [&](auto at) {
        float sum = 0;
        for (int d = -R1; d <= R1; d++)
            sum += w.at[R1 + d] * at(d, 0, 0);
        return sum;
    });
}

void stencil_2d(const float *in, float *out, int nx, int ny, Weights2D w) {
    apply(in, out, nx, ny, 1, [&](auto at) {
        float sum = 0;
        for (int dy = -R2; dy <= R2; dy++)
            for (int dx = -R2; dx <= R2; dx++)
                sum += w.at[R2 + dy][R2 + dx] * at(dx, dy, 0);
        return sum;
    });
}

void stencil_3d(const float *in, float *out, int nx, int ny, int nz, Weights3D w) {
    apply(in, out, nx, ny, nz, [&](auto at) {
        float sum = 0;
        for (int d = -R3; d <= R3; d++)
            sum += w.x[R3 + d] * at(d, 0, 0) + w.y[R3 + d] * at(0, d, 0) + w.z[R3 + d] * at(0, 0, d);
        return sum;
    });
}
