// Starts with count / 2 threads and halves them each round, which drops elements unless the count
// is a power of two.
// expect: wrong_answer
// says: 57447

constexpr int THREADS = 256;

struct Partial {
    int minimum, maximum;
    long long sum;
};

__device__ Partial combine(Partial a, Partial b) {
    return {min(a.minimum, b.minimum), max(a.maximum, b.maximum), a.sum + b.sum};
}

__global__ void widen(const int *values, int count, Partial *partials) {
    const int i = blockIdx.x * THREADS + threadIdx.x;
    if (i < count)
        partials[i] = {values[i], values[i], values[i]};
}

__global__ void combine_pairs(Partial *partials, int pairs, int step) {
    const int pair = blockIdx.x * THREADS + threadIdx.x;
    if (pair < pairs)
        partials[2 * pair * step] = combine(partials[2 * pair * step], partials[(2 * pair + 1) * step]);
}

Summary summarize(const int *values, int count) {
    Partial *partials, total;
    CHECK(cudaMalloc(&partials, sizeof(Partial) * count));
    widen<<<count / THREADS + 1, THREADS>>>(values, count, partials);
    for (int pairs = count / 2, step = 1; pairs > 0; pairs /= 2, step *= 2)
        combine_pairs<<<pairs / THREADS + 1, THREADS>>>(partials, pairs, step);
    CHECK(cudaMemcpy(&total, partials, sizeof total, cudaMemcpyDeviceToHost));
    CHECK(cudaFree(partials));
    return {total.minimum, total.maximum, total.sum, static_cast<double>(total.sum) / count};
}
