// Each rank grids its channels. The grids are summed, and each rank transforms its rows of the
// image.
constexpr int THREADS = 128;

static int blocks_for(int count) { return (count + THREADS - 1) / THREADS; }

// Items of `width` values each, dealt evenly to the ranks. The counts and offsets are in values.
struct Deal {
    std::vector<int> counts, offsets;
    int first = 0, mine = 0; // this rank's items

    Deal() = default;
    Deal(int items, int width) {
        int rank, ranks;
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        MPI_Comm_size(MPI_COMM_WORLD, &ranks);
        for (int r = 0; r < ranks; r++) {
            offsets.push_back(items * r / ranks * width);
            counts.push_back(items * (r + 1) / ranks * width - offsets[r]);
        }
        first = offsets[rank] / width;
        mine = counts[rank] / width;
    }
};

// An array on the device, and its twin in pinned host memory.
template <typename T> struct Mirror {
    T *host, *device;
    size_t bytes;

    void allocate(int count) {
        bytes = sizeof(T) * (count ? count : 1);
        CHECK(cudaMallocHost(&host, bytes));
        CHECK(cudaMalloc(&device, bytes));
    }
    void release() {
        CHECK(cudaFreeHost(host));
        CHECK(cudaFree(device));
    }
    void upload() { CHECK(cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice)); }
    void download() { CHECK(cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost)); }
};

static Deal channels, rows;
static Mirror<Baseline> baselines;
static Mirror<Gain> gains;
static Mirror<float2> visibilities, grid, roots;
static Mirror<float> strip;

void start(const Telescope &telescope) {
    const int size = telescope.size;
    channels = Deal(telescope.channels, 2 * telescope.baselines);
    rows = Deal(size, size);
    baselines.allocate(telescope.baselines);
    gains.allocate(telescope.antennas);
    visibilities.allocate(channels.mine * telescope.baselines);
    grid.allocate(size * size);
    roots.allocate(size);
    strip.allocate(rows.mine * size);
    for (int k = 0; k < telescope.baselines; k++)
        baselines.host[k] = telescope.baseline[k];
    for (int k = 0; k < size; k++)
        roots.host[k] = make_float2(cos(2 * M_PI * k / size), sin(2 * M_PI * k / size));
    baselines.upload();
    roots.upload();
}

void finish() {
    baselines.release();
    gains.release();
    visibilities.release();
    grid.release();
    roots.release();
    strip.release();
}

__device__ float2 times(float2 a, float2 b) {
    return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

__global__ void calibrate_and_grid(Telescope telescope, const Baseline *baselines,
                                   const Gain *gains, const float2 *visibilities, int first_channel,
                                   float2 *grid) {
    const int k = blockIdx.x * THREADS + threadIdx.x, size = telescope.size;
    if (k >= telescope.baselines)
        return;
    const float f = frequency(first_channel + blockIdx.y, telescope.channels);
    const Baseline baseline = baselines[k];
    const Gain a = gains[baseline.a], b = gains[baseline.b];
    const float angle = (a.phase + a.delay * f) - (b.phase + b.delay * f),
                scale = 1 / (a.amplitude * b.amplitude);
    const float2 value = times(visibilities[blockIdx.y * telescope.baselines + k],
                               make_float2(scale * cosf(angle), -scale * sinf(angle)));

    const float u = f * baseline.u, v = f * baseline.v, left = floorf(u), top = floorf(v);
    for (int dy = 0; dy < 2; dy++)
        for (int dx = 0; dx < 2; dx++) {
            const float weight = (1 - fabsf(left + dx - u)) * (1 - fabsf(top + dy - v));
            float2 *cell = &grid[(size / 2 + int(top) + dy) * size + size / 2 + int(left) + dx];
            atomicAdd(&cell->x, weight * value.x);
            atomicAdd(&cell->y, weight * value.y);
        }
}

// The sum over k of values[k * stride] * exp(2 pi i (k - size / 2) (position - size / 2) / size).
__device__ float2 transform(const float2 *values, int stride, const float2 *roots, int size,
                            int position) {
    const int step = (position + size / 2) % size;
    float2 sum = {0, 0};
    for (int k = 0, root = size / 2 * step % size; k < size; k++) {
        const float2 term = times(values[k * stride], roots[root]);
        sum.x += term.x;
        sum.y += term.y;
        root += root + step < size ? step : step - size;
    }
    return sum;
}

// A block makes one row of the image: down the grid's columns, and then along the row of those
// sums.
__global__ void image_rows(const float2 *grid, const float2 *all_roots, int size, int first_row,
                           float scale, float *strip) {
    extern __shared__ float2 shared[];
    float2 *roots = shared, *row = shared + size;
    for (int i = threadIdx.x; i < size; i += THREADS)
        roots[i] = all_roots[i];
    __syncthreads();
    for (int i = threadIdx.x; i < size; i += THREADS)
        row[i] = transform(grid + i, size, roots, size, first_row + blockIdx.x);
    __syncthreads();
    for (int x = threadIdx.x; x < size; x += THREADS)
        strip[blockIdx.x * size + x] = scale * transform(row, 1, roots, size, x).x;
}

// These structs hold only floats, and travel as such.
static float *floats(const void *structs) { return (float *)structs; }

void make_image(const Telescope &telescope, Batch batch, float *image) {
    const int size = telescope.size;
    for (int a = 0; batch.gain && a < telescope.antennas; a++)
        gains.host[a] = batch.gain[a];
    MPI_Bcast(floats(gains.host), 3 * telescope.antennas, MPI_FLOAT, 0, MPI_COMM_WORLD);
    MPI_Scatterv(floats(batch.visibility), channels.counts.data(), channels.offsets.data(),
                 MPI_FLOAT, floats(visibilities.host), 2 * channels.mine * telescope.baselines,
                 MPI_FLOAT, 0, MPI_COMM_WORLD);
    gains.upload();
    visibilities.upload();

    CHECK(cudaMemset(grid.device, 0, grid.bytes));
    if (channels.mine > 0)
        calibrate_and_grid<<<dim3(blocks_for(telescope.baselines), channels.mine), THREADS>>>(
            telescope, baselines.device, gains.device, visibilities.device, channels.first,
            grid.device);
    grid.download();
    MPI_Allreduce(MPI_IN_PLACE, floats(grid.host), 2 * size * size, MPI_FLOAT, MPI_SUM,
                  MPI_COMM_WORLD);
    grid.upload();

    const float scale = 1.0f / (telescope.channels * telescope.baselines);
    image_rows<<<rows.mine, THREADS, 2 * size * sizeof(float2)>>>(grid.device, roots.device, size,
                                                                  rows.first, scale, strip.device);
    strip.download();
    MPI_Gatherv(strip.host, rows.mine * size, MPI_FLOAT, image, rows.counts.data(),
                rows.offsets.data(), MPI_FLOAT, 0, MPI_COMM_WORLD);
}
