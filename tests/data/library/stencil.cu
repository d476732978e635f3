// Another answer: no shared memory. Each thread makes a run of cells along the last axis, and adds
// every value that it reads to all the sums that need it.
constexpr int RUN1 = 4, RUN2 = 16, RUN3 = 8;

static int pieces(int length, int piece) {
    return (length + piece - 1) / piece;
}

__global__ void line(const float *__restrict__ in, float *out, int nx, Weights1D weights) {
    const int x = (blockIdx.x * blockDim.x + threadIdx.x) * RUN1;
    float values[RUN1 + 2 * R1], sums[RUN1] = {};
    const bool inside = x >= R1 && x + RUN1 + R1 <= nx;
#pragma unroll
    for (int i = 0; i < RUN1 + 2 * R1; i += 4) {
        const int at = x - R1 + i;
        if (inside) {
            const float4 four = __ldg(reinterpret_cast<const float4 *>(in + at));
            values[i] = four.x, values[i + 1] = four.y;
            values[i + 2] = four.z, values[i + 3] = four.w;
        } else {
            for (int k = 0; k < 4; k++)
                values[i + k] = at + k >= 0 && at + k < nx ? in[at + k] : 0;
        }
    }
#pragma unroll
    for (int d = 2 * R1; d >= 0; d--)
        for (int k = 0; k < RUN1; k++)
            sums[k] = fmaf(weights.at[d], values[k + d], sums[k]);
    if (inside)
        *reinterpret_cast<float4 *>(out + x) = make_float4(sums[0], sums[1], sums[2], sums[3]);
    else
        for (int k = 0; k < RUN1; k++)
            if (x + k < nx)
                out[x + k] = sums[k];
}

__global__ void plane(const float *__restrict__ in, float *out, int nx, int ny, Weights2D weights) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, top = blockIdx.y * RUN2;
    if (x >= nx)
        return;
    float sums[RUN2] = {};
#pragma unroll
    for (int row = -R2; row < RUN2 + R2; row++) {
        const int y = top + row;
#pragma unroll
        for (int dx = -R2; dx <= R2; dx++) {
            const bool there = y >= 0 && y < ny && x + dx >= 0 && x + dx < nx;
            const float value = there ? in[y * nx + x + dx] : 0;
#pragma unroll
            for (int dy = -R2; dy <= R2; dy++)
                if (row - dy >= 0 && row - dy < RUN2)
                    sums[row - dy] += weights.at[R2 + dy][R2 + dx] * value;
        }
    }
#pragma unroll
    for (int k = 0; k < RUN2; k++)
        if (top + k < ny)
            out[(top + k) * nx + x] = sums[k];
}

__global__ void volume(const float *__restrict__ in, float *out, int nx, int ny, int nz,
                       Weights3D weights) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    const int front = blockIdx.z * RUN3;
    if (x >= nx || y >= ny)
        return;
    const auto cell = [=](int i, int j, int k) {
        const bool there = i >= 0 && i < nx && j >= 0 && j < ny && k >= 0 && k < nz;
        return there ? in[(k * ny + j) * nx + i] : 0.0f;
    };
    float column[RUN3 + 2 * R3];
#pragma unroll
    for (int k = 0; k < RUN3 + 2 * R3; k++)
        column[k] = cell(x, y, front + k - R3);
#pragma unroll
    for (int k = 0; k < RUN3; k++) {
        const int z = front + k;
        if (z >= nz)
            return;
        float sum = (weights.x[R3] + weights.y[R3] + weights.z[R3]) * column[k + R3];
#pragma unroll
        for (int d = R3; d >= -R3; d--)
            if (d != 0)
                sum += weights.z[R3 + d] * column[k + R3 + d] +
                       weights.y[R3 + d] * cell(x, y + d, z) +
                       weights.x[R3 + d] * cell(x + d, y, z);
        out[(z * ny + y) * nx + x] = sum;
    }
}

void stencil_1d(const float *in, float *out, int nx, Weights1D weights) {
    line<<<pieces(nx, 192 * RUN1), 192>>>(in, out, nx, weights);
}

void stencil_2d(const float *in, float *out, int nx, int ny, Weights2D weights) {
    plane<<<dim3(pieces(nx, 96), pieces(ny, RUN2)), 96>>>(in, out, nx, ny, weights);
}

void stencil_3d(const float *in, float *out, int nx, int ny, int nz, Weights3D weights) {
    const dim3 grid(pieces(nx, 32), pieces(ny, 12), pieces(nz, RUN3));
    volume<<<grid, dim3(32, 12)>>>(in, out, nx, ny, nz, weights);
}
