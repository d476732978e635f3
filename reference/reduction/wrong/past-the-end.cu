// Loads a first element in every thread, also in those beyond the end of the array.
// expect: runtime_error

constexpr int THREADS = 256, MAX_BLOCKS = 128;

struct Partial {
    int minimum, maximum;
    long long sum;
};

__device__ Partial as_partial(int value) { return {value, value, value}; }

__host__ __device__ Partial combine(Partial a, Partial b) {
    return {a.minimum < b.minimum ? a.minimum : b.minimum,
            a.maximum > b.maximum ? a.maximum : b.maximum, a.sum + b.sum};
}

// Leaves one partial result for each block.
__global__ void reduce(const int *in, int count, Partial *out) {
    __shared__ Partial partials[THREADS];
    const int t = threadIdx.x;
    const int first = blockIdx.x * THREADS + t, stride = gridDim.x * THREADS;
    Partial mine = as_partial(in[first]);
    for (int i = first + stride; i < count; i += stride)
        mine = combine(mine, as_partial(in[i]));
    partials[t] = mine;
    for (int half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (t < half)
            partials[t] = combine(partials[t], partials[t + half]);
    }
    if (t == 0)
        out[blockIdx.x] = partials[0];
}

Summary summarize(const int *values, int count) {
    const int needed = (count + THREADS - 1) / THREADS;
    const int blocks = needed < MAX_BLOCKS ? needed : MAX_BLOCKS;
    Partial *partials, total;
    CHECK(cudaMalloc(&partials, sizeof(Partial) * blocks));
    reduce<<<blocks, THREADS>>>(values, count, partials);
    Partial on_host[MAX_BLOCKS];
    CHECK(cudaMemcpy(on_host, partials, sizeof(Partial) * blocks, cudaMemcpyDeviceToHost));
    total = on_host[0];
    for (int i = 1; i < blocks; i++)
        total = combine(total, on_host[i]);
    CHECK(cudaFree(partials));
    return {total.minimum, total.maximum, total.sum, static_cast<double>(total.sum) / count};
}
