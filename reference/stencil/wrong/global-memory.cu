// Right, but every thread reads all its neighbours from global memory.
// expect: too_slow

static int tiles(int cells, int tile) { return (cells + tile - 1) / tile; }

__device__ float cell(const float *in, int x, int y, int z, int nx, int ny, int nz) {
    const bool inside = 0 <= x && x < nx && 0 <= y && y < ny && 0 <= z && z < nz;
    return inside ? in[(z * ny + y) * nx + x] : 0;
}

__global__ void line(const float *in, float *out, int nx, Weights1D w) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    if (x >= nx)
        return;
    float sum = 0;
    for (int d = -R1; d <= R1; d++)
        sum += w.at[R1 + d] * cell(in, x + d, 0, 0, nx, 1, 1);
    out[x] = sum;
}

__global__ void plane(const float *in, float *out, int nx, int ny, Weights2D w) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= nx || y >= ny)
        return;
    float sum = 0;
    for (int dy = -R2; dy <= R2; dy++)
        for (int dx = -R2; dx <= R2; dx++)
            sum += w.at[R2 + dy][R2 + dx] * cell(in, x + dx, y + dy, 0, nx, ny, 1);
    out[y * nx + x] = sum;
}

__global__ void volume(const float *in, float *out, int nx, int ny, int nz, Weights3D w) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    const int z = blockIdx.z;
    if (x >= nx || y >= ny)
        return;
    float sum = 0;
    for (int d = -R3; d <= R3; d++)
        sum += w.x[R3 + d] * cell(in, x + d, y, z, nx, ny, nz) +
               w.y[R3 + d] * cell(in, x, y + d, z, nx, ny, nz) +
               w.z[R3 + d] * cell(in, x, y, z + d, nx, ny, nz);
    out[(z * ny + y) * nx + x] = sum;
}

void stencil_1d(const float *in, float *out, int nx, Weights1D weights) {
    line<<<tiles(nx, 256), 256>>>(in, out, nx, weights);
}

void stencil_2d(const float *in, float *out, int nx, int ny, Weights2D weights) {
    plane<<<dim3(tiles(nx, 32), tiles(ny, 8)), dim3(32, 8)>>>(in, out, nx, ny, weights);
}

void stencil_3d(const float *in, float *out, int nx, int ny, int nz, Weights3D weights) {
    volume<<<dim3(tiles(nx, 32), tiles(ny, 8), nz), dim3(32, 8)>>>(in, out, nx, ny, nz, weights);
}
