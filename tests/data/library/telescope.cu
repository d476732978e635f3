// Another answer: each rank transforms its own grid, and the ranks add up their images. The
// transform takes two kernels, and computes each factor from its unreduced angle in float.
static Baseline *baselines;
static Gain *gains;
static float2 *samples, *cells, *rows;
static float *pixels;
static float *staging; // in host memory

__device__ float2 times(float2 a, float2 b) {
    return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

__global__ void spread(Telescope telescope, const Gain *gain, const float2 *visibility, int first,
                       float2 *grid) {
    const int k = blockIdx.x * blockDim.x + threadIdx.x, size = telescope.size;
    if (k >= telescope.baselines)
        return;
    const Baseline baseline = telescope.baseline[k];
    const Gain a = gain[baseline.a], b = gain[baseline.b];
    const float f = frequency(first + blockIdx.y, telescope.channels);
    const float angle = b.phase - a.phase + (b.delay - a.delay) * f,
                scale = 1 / (a.amplitude * b.amplitude);
    const float2 value = times(visibility[blockIdx.y * telescope.baselines + k],
                               make_float2(scale * cosf(angle), scale * sinf(angle)));
    const float p = size / 2 + f * baseline.u, q = size / 2 + f * baseline.v;
    for (int corner = 0; corner < 4; corner++) {
        const int m = int(p) + corner / 2, n = int(q) + corner % 2;
        const float weight = (1 - fabsf(m - p)) * (1 - fabsf(n - q));
        atomicAdd(&grid[n * size + m].x, weight * value.x);
        atomicAdd(&grid[n * size + m].y, weight * value.y);
    }
}

// The sum over k of values[k * stride] * w(k, z).
__device__ float2 transform(const float2 *values, int stride, int z, int size) {
    float2 sum = make_float2(0, 0);
    for (int k = 0; k < size; k++) {
        const float angle = 2 * float(M_PI) * (k - size / 2) * (z - size / 2) / size;
        const float2 term = times(values[k * stride], make_float2(cosf(angle), sinf(angle)));
        sum.x += term.x;
        sum.y += term.y;
    }
    return sum;
}

// Both have a block for each row of the image, and a thread for each column.
__global__ void sum_over_n(const float2 *grid, float2 *partial) {
    partial[blockIdx.x * blockDim.x + threadIdx.x] =
        transform(grid + threadIdx.x, blockDim.x, blockIdx.x, blockDim.x);
}

__global__ void sum_over_m(const float2 *partial, float count, float *image) {
    image[blockIdx.x * blockDim.x + threadIdx.x] =
        transform(partial + blockIdx.x * blockDim.x, 1, threadIdx.x, blockDim.x).x / count;
}

// Deals out `total` items of `unit` floats each.
struct Shares {
    std::vector<int> counts, offsets;
    int first, count; // this rank's items

    Shares(int total, int unit) {
        int rank, ranks;
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        MPI_Comm_size(MPI_COMM_WORLD, &ranks);
        for (int r = 0; r < ranks; r++) {
            offsets.push_back(total * r / ranks * unit);
            counts.push_back(total * (r + 1) / ranks * unit - offsets[r]);
        }
        first = offsets[rank] / unit;
        count = counts[rank] / unit;
    }
};

void start(const Telescope &telescope) {
    const size_t area = telescope.size * telescope.size,
                 count = telescope.channels * telescope.baselines;
    CHECK(cudaMalloc(&baselines, sizeof(Baseline) * telescope.baselines));
    CHECK(cudaMemcpy(baselines, telescope.baseline, sizeof(Baseline) * telescope.baselines,
                     cudaMemcpyHostToDevice));
    CHECK(cudaMalloc(&gains, sizeof(Gain) * telescope.antennas));
    CHECK(cudaMalloc(&samples, sizeof(float2) * count));
    CHECK(cudaMalloc(&cells, sizeof(float2) * area));
    CHECK(cudaMalloc(&rows, sizeof(float2) * area));
    CHECK(cudaMalloc(&pixels, sizeof(float) * area));
    CHECK(cudaMallocHost(&staging, sizeof(float2) * (area > count ? area : count)));
}

void make_image(const Telescope &telescope, Batch batch, float *image) {
    const int size = telescope.size, area = size * size;
    const Shares channels(telescope.channels, 2 * telescope.baselines);
    std::vector<Gain> gain(telescope.antennas);
    if (batch.gain)
        gain.assign(batch.gain, batch.gain + telescope.antennas);
    MPI_Bcast(gain.data(), 3 * telescope.antennas, MPI_FLOAT, 0, MPI_COMM_WORLD);
    const int floats = 2 * channels.count * telescope.baselines;
    MPI_Scatterv(batch.visibility, channels.counts.data(), channels.offsets.data(), MPI_FLOAT,
                 staging, floats, MPI_FLOAT, 0, MPI_COMM_WORLD);

    CHECK(cudaMemset(cells, 0, sizeof(float2) * area));
    if (channels.count > 0) {
        CHECK(cudaMemcpy(gains, gain.data(), sizeof(Gain) * gain.size(), cudaMemcpyHostToDevice));
        CHECK(cudaMemcpy(samples, staging, sizeof(float) * floats, cudaMemcpyHostToDevice));
        Telescope on_device = telescope;
        on_device.baseline = baselines;
        spread<<<dim3((telescope.baselines + 95) / 96, channels.count), 96>>>(
            on_device, gains, samples, channels.first, cells);
    }
    sum_over_n<<<size, size>>>(cells, rows);
    sum_over_m<<<size, size>>>(rows, telescope.channels * telescope.baselines, pixels);
    CHECK(cudaMemcpy(staging, pixels, sizeof(float) * area, cudaMemcpyDeviceToHost));
    MPI_Reduce(staging, image, area, MPI_FLOAT, MPI_SUM, 0, MPI_COMM_WORLD);
}

void finish() {
    for (void *memory : std::vector<void *>{baselines, gains, samples, cells, rows, pixels})
        CHECK(cudaFree(memory));
    CHECK(cudaFreeHost(staging));
}
