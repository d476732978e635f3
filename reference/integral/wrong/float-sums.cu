// Keeps the sums in shared memory as float.
// expect: wrong_answer

constexpr int THREADS = 256;

static int blocks_for(int count) {
    return (count + THREADS - 1) / THREADS;
}

// areas[i] is the trapezoid that ends at point i.
__global__ void trapezoids(const double *f, int points, double dx, double *areas) {
    const int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < points)
        areas[i] = i == 0 ? 0 : (f[i - 1] + f[i]) * dx / 2;
}

__global__ void scan_blocks(double *values, int count, double *totals) {
    __shared__ float sums[THREADS];
    const int t = threadIdx.x, i = blockIdx.x * THREADS + t;
    sums[t] = i < count ? values[i] : 0;
    for (int reach = 1; reach < THREADS; reach *= 2) {
        __syncthreads();
        const float before = t >= reach ? sums[t - reach] : 0;
        __syncthreads(); // every thread has read before any writes
        sums[t] += before;
    }
    if (i < count)
        values[i] = sums[t];
    if (t == THREADS - 1)
        totals[blockIdx.x] = sums[t];
}

__global__ void add_earlier_blocks(double *values, int count, const double *totals) {
    const int i = blockIdx.x * THREADS + threadIdx.x;
    if (blockIdx.x > 0 && i < count)
        values[i] += totals[blockIdx.x - 1];
}

// An inclusive prefix sum, in place.
static void scan(double *values, int count) {
    const int blocks = blocks_for(count);
    double *totals;
    CHECK(cudaMalloc(&totals, sizeof(double) * blocks));
    scan_blocks<<<blocks, THREADS>>>(values, count, totals);
    if (blocks > 1) {
        scan(totals, blocks);
        add_earlier_blocks<<<blocks, THREADS>>>(values, count, totals);
    }
    CHECK(cudaFree(totals));
}

void integrate(const double *f, int points, double dx, double *integral) {
    trapezoids<<<blocks_for(points), THREADS>>>(f, points, dx, integral);
    scan(integral, points);
}
