namespace scaffold {

constexpr int MOST_PRINTED = 100000, SUMS = 1024, FOOT_THREADS = 256;

__host__ __device__ inline uint32_t scramble(uint32_t bits) {
    bits = (bits ^ bits >> 16) * 0x7feb352du;
    bits = (bits ^ bits >> 15) * 0x846ca68bu;
    return bits ^ bits >> 16;
}

// From 0 to just under 1.
__device__ inline double noise(uint32_t seed, uint32_t index) {
    return scramble(seed ^ scramble(index)) / 4294967296.0;
}

// A rough slope, sandy at its top.
__global__ void fill(State state, double *alpha, double *beta, int nx, int count, uint32_t seed) {
    for (int i = blockIdx.x * FOOT_THREADS + threadIdx.x; i < count;
         i += gridDim.x * FOOT_THREADS) {
        const double inland = 1 - (i % nx + 0.5) / nx;
        state.h[i] = 1 + 0.5 * inland + 0.4 * noise(seed, i);
        state.s[i] = 0.2 + 0.3 * inland + 0.3 * noise(seed + 1, i);
        alpha[i] = 0.2 + 0.4 * noise(seed + 2, i);
        beta[i] = 0.6 + 0.4 * noise(seed + 3, i);
    }
}

// Three sums for each block: of h, and of h and s with a sign for each cell.
__global__ void add_up(State state, int count, double *sums) {
    double mine[3] = {};
#pragma unroll 4
    for (int i = blockIdx.x * FOOT_THREADS + threadIdx.x; i < count; i += SUMS * FOOT_THREADS) {
        const double sign = scramble(i) & 1 ? 1 : -1;
        mine[0] += state.h[i];
        mine[1] += sign * state.h[i];
        mine[2] += sign * state.s[i];
    }
    for (int k = 0; k < 3; k++) {
        for (int lanes = 16; lanes > 0; lanes /= 2)
            mine[k] += __shfl_down_sync(~0u, mine[k], lanes);
        if (threadIdx.x % 32 == 0)
            atomicAdd(&sums[3 * blockIdx.x + k], mine[k]);
    }
}

static std::vector<double> to_host(const double *values, int count) {
    std::vector<double> copy(count);
    CHECK(cudaMemcpy(copy.data(), values, sizeof(double) * count, cudaMemcpyDeviceToHost));
    return copy;
}

static void print_sums(State state, int count) {
    double *sums, mass = 0;
    CHECK(cudaMalloc(&sums, sizeof(double) * 3 * SUMS));
    CHECK(cudaMemset(sums, 0, sizeof(double) * 3 * SUMS));
    add_up<<<SUMS, FOOT_THREADS>>>(state, count, sums);
    const std::vector<double> copy = to_host(sums, 3 * SUMS);
    CHECK(cudaFree(sums));
    for (int i = 0; i < SUMS; i++)
        mass += copy[3 * i];
    printf("mass %.11f\n", mass);
    for (int i = 0; i < SUMS; i++)
        printf("checksum %d %.11f %.11f\n", i, copy[3 * i + 1], copy[3 * i + 2]);
}

static void print_cells(State state, int count, int nx) {
    const std::vector<double> h = to_host(state.h, count), s = to_host(state.s, count);
    double mass = 0;
    for (double height : h)
        mass += height;
    printf("mass %.11f\n", mass);
    for (int i = 0; i < count; i++)
        printf("x %d y %d h %.11f s %.11f\n", i % nx, i / nx, h[i], s[i]);
}

} // namespace scaffold

int main(int argc, char **argv) {
    const int nx = argc == 5 ? atoi(argv[3]) : 0, ny = argc == 5 ? atoi(argv[4]) : 0;
    if (nx < 1 || ny < 1 || nx > 8192 || ny > 8192) {
        fprintf(stderr, "usage: %s SEED STEPS NX NY, with sides from 1 to 8192\n", argv[0]);
        return 2;
    }
    const int steps = atoi(argv[2]), count = nx * ny;
    double *arrays[6];
    for (double *&array : arrays)
        CHECK(cudaMalloc(&array, sizeof(double) * count));
    const Basin basin = {nx, ny, arrays[0], arrays[1]};
    const State states[2] = {{arrays[2], arrays[3]}, {arrays[4], arrays[5]}};

    scaffold::fill<<<count / 2048 + 1, scaffold::FOOT_THREADS>>>(states[0], arrays[0], arrays[1],
                                                                 nx, count, atoi(argv[1]));
    for (int step = 0; step < steps; step++) {
        CHECK(cudaDeviceSynchronize());
        ::advance(basin, states[step % 2], states[1 - step % 2]);
        CHECK(cudaGetLastError());
    }
    CHECK(cudaDeviceSynchronize());
    if (count <= scaffold::MOST_PRINTED)
        scaffold::print_cells(states[steps % 2], count, nx);
    else
        scaffold::print_sums(states[steps % 2], count);
    for (double *array : arrays)
        CHECK(cudaFree(array));
    return 0;
}
