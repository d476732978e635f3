namespace scaffold {

constexpr int MOST_PRINTED = 100000, SUMS = 1024, FOOT_THREADS = 256;

__host__ __device__ inline uint32_t scramble(uint32_t bits) {
    bits = (bits ^ bits >> 16) * 0x7feb352du;
    bits = (bits ^ bits >> 15) * 0x846ca68bu;
    return bits ^ bits >> 16;
}

// From 0 to just under 1.
__host__ __device__ inline float noise(uint32_t seed, uint32_t index) {
    return (scramble(seed ^ scramble(index)) >> 8) / 16777216.0f;
}

// Lopsided, so that a mirrored stencil shows. They add up to about `total`, half of it in the
// middle.
static void draw_weights(float *weights, int count, uint32_t seed, float total) {
    for (int i = 0; i < count; i++)
        weights[i] = total * (i == count / 2 ? 0.5f : noise(seed, i) / (count - 1));
}

__global__ void fill(float *cells, int count, uint32_t seed) {
    for (int i = blockIdx.x * FOOT_THREADS + threadIdx.x; i < count; i += gridDim.x * FOOT_THREADS)
        cells[i] = 2 * noise(seed, i) - 1;
}

// Every cell enters one of the sums, with a sign of its own.
__global__ void add_up(const float *cells, int count, double *sums) {
    double sum = 0;
#pragma unroll 8
    for (int i = blockIdx.x * FOOT_THREADS + threadIdx.x; i < count; i += SUMS * FOOT_THREADS)
        sum += scramble(i) & 1 ? cells[i] : -cells[i];
    for (int lanes = 16; lanes > 0; lanes /= 2)
        sum += __shfl_down_sync(~0u, sum, lanes);
    if (threadIdx.x % 32 == 0)
        atomicAdd(&sums[blockIdx.x], sum);
}

static void print_sums(const float *cells, int count) {
    double *sums, copy[SUMS];
    CHECK(cudaMalloc(&sums, sizeof copy));
    CHECK(cudaMemset(sums, 0, sizeof copy));
    add_up<<<SUMS, FOOT_THREADS>>>(cells, count, sums);
    CHECK(cudaMemcpy(copy, sums, sizeof copy, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(sums));
    for (int i = 0; i < SUMS; i++)
        printf("checksum %d %.6f\n", i, copy[i]);
}

static void print_rows(const float *cells, int count, int nx) {
    std::vector<float> copy(count);
    CHECK(cudaMemcpy(copy.data(), cells, sizeof(float) * count, cudaMemcpyDeviceToHost));
    for (int i = 0; i < count; i++)
        printf("%.6f%c", copy[i], (i + 1) % nx ? ' ' : '\n');
}

static void step(const float *in, float *out, int dimensions, const int *n, uint32_t seed) {
    if (dimensions == 1) {
        Weights1D weights;
        draw_weights(weights.at, 2 * R1 + 1, seed + 1, 1);
        stencil_1d(in, out, n[0], weights);
    } else if (dimensions == 2) {
        Weights2D weights;
        float flat[(2 * R2 + 1) * (2 * R2 + 1)];
        draw_weights(flat, sizeof flat / sizeof *flat, seed + 1, 1);
        memcpy(weights.at, flat, sizeof flat);
        stencil_2d(in, out, n[0], n[1], weights);
    } else {
        Weights3D weights;
        draw_weights(weights.x, 2 * R3 + 1, seed + 1, 1.0f / 3);
        draw_weights(weights.y, 2 * R3 + 1, seed + 2, 1.0f / 3);
        draw_weights(weights.z, 2 * R3 + 1, seed + 3, 1.0f / 3);
        stencil_3d(in, out, n[0], n[1], n[2], weights);
    }
    CHECK(cudaGetLastError());
}

} // namespace scaffold

int main(int argc, char **argv) {
    const int dimensions = argc - 3;
    int n[3] = {1, 1, 1};
    for (int axis = 0; axis < dimensions && axis < 3; axis++)
        n[axis] = atoi(argv[3 + axis]);
    if (dimensions < 1 || dimensions > 3 || n[0] < 1 || n[1] < 1 || n[2] < 1 ||
        1.0 * n[0] * n[1] * n[2] > 1 << 28) {
        fprintf(stderr, "usage: %s SEED STEPS NX [NY [NZ]], for 1 to 2^28 cells\n", argv[0]);
        return 2;
    }
    const uint32_t seed = atoi(argv[1]);
    const int steps = atoi(argv[2]), count = n[0] * n[1] * n[2];

    float *grids[2];
    for (float *&grid : grids)
        CHECK(cudaMalloc(&grid, sizeof(float) * count));
    scaffold::fill<<<count / 4096 + 1, scaffold::FOOT_THREADS>>>(grids[0], count, seed);
    for (int step = 0; step < steps; step++) {
        CHECK(cudaDeviceSynchronize());
        scaffold::step(grids[step % 2], grids[1 - step % 2], dimensions, n, seed);
    }
    CHECK(cudaDeviceSynchronize());
    if (count <= scaffold::MOST_PRINTED)
        scaffold::print_rows(grids[steps % 2], count, dimensions == 1 ? 1 : n[0]);
    else
        scaffold::print_sums(grids[steps % 2], count);
    for (float *grid : grids)
        CHECK(cudaFree(grid));
    return 0;
}
