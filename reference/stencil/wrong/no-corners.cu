// Loads the halo's four sides but not its corners, which a 7 x 7 box reaches.
// expect: wrong_answer

constexpr int THREADS = 256;

static int tiles(int cells, int tile) { return (cells + tile - 1) / tile; }

__device__ bool within(int index, int size) { return unsigned(index) < unsigned(size); }

// Each thread makes four neighbouring cells from one window, which it reads 16 bytes at a time.
constexpr int SPAN = 4 * THREADS;

__global__ void line(const float *__restrict__ in, float *__restrict__ out, int nx, Weights1D w) {
    __shared__ float4 tile[(SPAN + 2 * R1) / 4];
    const int t = threadIdx.x, first = blockIdx.x * SPAN;
#pragma unroll
    for (int round = 0; round <= 4; round++) {
        const int i = round * THREADS + t, x = first - R1 + i;
        if (i < SPAN + 2 * R1)
            reinterpret_cast<float *>(tile)[i] = within(x, nx) ? in[x] : 0;
    }
    __syncthreads();

    float window[4 + 2 * R1], sums[4] = {};
#pragma unroll
    for (int i = 0; i < 4 + 2 * R1; i += 4) {
        const float4 four = tile[t + i / 4];
        window[i] = four.x, window[i + 1] = four.y, window[i + 2] = four.z, window[i + 3] = four.w;
    }
#pragma unroll
    for (int k = 0; k <= 2 * R1; k++)
#pragma unroll
        for (int i = 0; i < 4; i++)
            sums[i] += w.at[k] * window[i + k];
    const int x = first + 4 * t;
    if (x + 4 <= nx) {
        *reinterpret_cast<float4 *>(out + x) = make_float4(sums[0], sums[1], sums[2], sums[3]);
        return;
    }
#pragma unroll
    for (int i = 0; i < 3; i++)
        if (x + i < nx)
            out[x + i] = sums[i];
}

void stencil_1d(const float *in, float *out, int nx, Weights1D weights) {
    line<<<tiles(nx, SPAN), THREADS>>>(in, out, nx, weights);
}

// Each thread makes a column of cells, so one read of shared memory serves up to seven of them.
constexpr int SIDE = 64, COLUMN = SIDE * SIDE / THREADS, PADDED = SIDE + 2 * R2;

__device__ float cell(const float *in, int x, int y, int nx, int ny) {
    return within(x, nx) && within(y, ny) ? in[y * nx + x] : 0;
}

__global__ void __launch_bounds__(THREADS, 4)
    plane(const float *__restrict__ in, float *__restrict__ out, int nx, int ny, Weights2D w) {
    __shared__ float tile[PADDED][PADDED];
    const int t = threadIdx.x, left = blockIdx.x * SIDE, top = blockIdx.y * SIDE;
    const int tx = t % SIDE, group = t / SIDE, ty = group * COLUMN;
    for (int i = t; i < PADDED * PADDED; i += THREADS) {
        const int row = i / PADDED, column = i % PADDED;
        const bool corner = !within(row - R2, SIDE) && !within(column - R2, SIDE);
        tile[row][column] = corner ? 0 : cell(in, left - R2 + column, top - R2 + row, nx, ny);
    }
    __syncthreads();

    if (left + tx >= nx || top + ty >= ny)
        return;
    float sums[COLUMN] = {};
#pragma unroll
    for (int row = 0; row < COLUMN + 2 * R2; row++)
#pragma unroll
        for (int kx = 0; kx <= 2 * R2; kx++) {
            const float value = tile[ty + row][tx + kx];
#pragma unroll
            for (int ky = 0; ky <= 2 * R2; ky++)
                if (within(row - ky, COLUMN))
                    sums[row - ky] += w.at[ky][kx] * value;
        }
#pragma unroll
    for (int i = 0; i < COLUMN; i++)
        if (top + ty + i < ny)
            out[(top + ty + i) * nx + left + tx] = sums[i];
}

void stencil_2d(const float *in, float *out, int nx, int ny, Weights2D weights) {
    plane<<<dim3(tiles(nx, SIDE), tiles(ny, SIDE)), THREADS>>>(in, out, nx, ny, weights);
}

// A block walks along z with one plane in shared memory. Each thread has four rows of it, and keeps
// the planes before and behind in registers.
constexpr int FACE = 32, ROWS = FACE * FACE / THREADS, DEPTH = 32;

// The cells of all planes at one x and y.
struct Pillar {
    int offset; // within a plane; negative outside the grid

    __device__ Pillar(int x = -1, int y = -1, int nx = 0, int ny = 0)
        : offset(within(x, nx) && within(y, ny) ? y * nx + x : -1) {}
    __device__ float at(const float *in, int z, int area, int nz) const {
        return offset >= 0 && within(z, nz) ? in[z * area + offset] : 0;
    }
};

__global__ void __launch_bounds__(THREADS, 3)
    volume(const float *__restrict__ in, float *__restrict__ out, int nx, int ny, int nz,
           Weights3D w) {
    __shared__ float tile[FACE + 2 * R3][FACE + 2 * R3];
    const int t = threadIdx.x, tx = t % FACE, ty = t / FACE * ROWS, area = nx * ny;
    const int left = blockIdx.x * FACE, top = blockIdx.y * FACE, front = blockIdx.z * DEPTH;
    // The halo is eight rows and eight columns, so each thread fetches one cell of either.
    const int halo_row = t / FACE < R3 ? t / FACE : t / FACE + FACE;
    const int side_row = t / (2 * R3), side = t % (2 * R3),
              halo_column = side < R3 ? side : side + FACE;
    const Pillar above(left + tx, top - R3 + halo_row, nx, ny);
    const Pillar beside(left - R3 + halo_column, top + side_row, nx, ny);

    Pillar own[ROWS];
    float along[ROWS][2 * R3 + 1];
#pragma unroll
    for (int i = 0; i < ROWS; i++) {
        own[i] = Pillar(left + tx, top + ty + i, nx, ny);
#pragma unroll
        for (int k = 1; k <= 2 * R3; k++)
            along[i][k] = own[i].at(in, front - R3 - 1 + k, area, nz);
    }
    for (int z = front; z < min(front + DEPTH, nz); z++) {
        const float over = above.at(in, z, area, nz), next = beside.at(in, z, area, nz);
#pragma unroll
        for (int i = 0; i < ROWS; i++) {
#pragma unroll
            for (int k = 0; k < 2 * R3; k++)
                along[i][k] = along[i][k + 1];
            along[i][2 * R3] = own[i].at(in, z + R3, area, nz);
        }
        __syncthreads(); // the plane before has been read
        tile[halo_row][R3 + tx] = over;
        tile[R3 + side_row][halo_column] = next;
#pragma unroll
        for (int i = 0; i < ROWS; i++)
            tile[R3 + ty + i][R3 + tx] = along[i][R3];
        __syncthreads();
#pragma unroll
        for (int i = 0; i < ROWS; i++) {
            float sum = 0;
#pragma unroll
            for (int k = 0; k <= 2 * R3; k++) {
                sum += w.x[k] * tile[R3 + ty + i][tx + k];
                sum += w.y[k] * tile[ty + i + k][R3 + tx];
                sum += w.z[k] * along[i][k];
            }
            if (own[i].offset >= 0)
                out[z * area + own[i].offset] = sum;
        }
    }
}

void stencil_3d(const float *in, float *out, int nx, int ny, int nz, Weights3D weights) {
    const dim3 blocks(tiles(nx, FACE), tiles(ny, FACE), tiles(nz, DEPTH));
    volume<<<blocks, THREADS>>>(in, out, nx, ny, nz, weights);
}
