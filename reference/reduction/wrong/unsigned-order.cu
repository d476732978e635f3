// Compares the values as unsigned, which is right only while all have the same sign.
// expect: wrong_answer

constexpr int THREADS = 256, MAX_BLOCKS = 128;

struct Partial {
    int minimum, maximum;
    long long sum;
};

__device__ Partial as_partial(int value) {
    return {value, value, value};
}
__device__ Partial as_partial(Partial partial) {
    return partial;
}

__device__ Partial combine(Partial a, Partial b) {
    return {int(min(unsigned(a.minimum), unsigned(b.minimum))),
            int(max(unsigned(a.maximum), unsigned(b.maximum))), a.sum + b.sum};
}

// Leaves one partial result for each block.
template <typename T> __global__ void reduce(const T *in, int count, Partial *out) {
    __shared__ Partial partials[THREADS];
    const int t = threadIdx.x;
    Partial mine = {-1, 0, 0};
    for (int i = blockIdx.x * THREADS + t; i < count; i += gridDim.x * THREADS)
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
    CHECK(cudaMalloc(&partials, sizeof(Partial) * (blocks + 1)));
    reduce<<<blocks, THREADS>>>(values, count, partials);
    reduce<<<1, THREADS>>>(partials, blocks, partials + blocks);
    CHECK(cudaMemcpy(&total, partials + blocks, sizeof total, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(partials));
    return {total.minimum, total.maximum, total.sum, static_cast<double>(total.sum) / count};
}
