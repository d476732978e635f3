constexpr int THREADS = 128, MAX_BLOCKS = 1024;

static int blocks_for(int count) { return (count + THREADS - 1) / THREADS; }

Shard shard_of(int total, int rank, int ranks) {
    const int first = 1L * total * rank / ranks, end = 1L * total * (rank + 1) / ranks;
    return {first, end - first};
}

__device__ int predict(const Worker &worker, const int *weights, int sample) {
    int best = 0, best_score = INT_MIN;
    for (int c = 0; c < worker.classes; c++) {
        int score = 0;
        for (int j = 0; j < worker.features; j++)
            score += weights[c * worker.features + j] * worker.x[j * worker.count + sample];
        if (score > best_score)
            best = c, best_score = score;
    }
    return best;
}

// Most samples land on the diagonal, so each block counts in shared memory before it adds to the
// rest.
__global__ void count_outcomes(Worker worker, int *confusion) {
    __shared__ int weights[MAX_CLASSES * MAX_FEATURES], counts[MAX_CLASSES * MAX_CLASSES];
    const int t = threadIdx.x, cells = worker.classes * worker.classes;
    for (int i = t; i < worker.classes * worker.features; i += THREADS)
        weights[i] = worker.weights[i];
    for (int i = t; i < cells; i += THREADS)
        counts[i] = 0;
    __syncthreads();
    for (int i = blockIdx.x * THREADS + t; i < worker.count; i += gridDim.x * THREADS)
        atomicAdd(&counts[worker.label[i] * worker.classes + predict(worker, weights, i)], 1);
    __syncthreads();
    for (int i = t; i < cells; i += THREADS)
        if (counts[i])
            atomicAdd(&confusion[i], counts[i]);
}

__global__ void add_matrices(const int *matrices, int count, int cells, int *sum) {
    const int i = blockIdx.x * THREADS + threadIdx.x;
    for (int k = 0; i < cells && k < count; k++)
        sum[i] += matrices[k * cells + i];
}

// In one group, the receives go on side by side.
static void collect(const Worker &worker, int cells, int *confusion) {
    int *others;
    CHECK(cudaMalloc(&others, sizeof(int) * cells * (worker.ranks - 1)));
    CHECK(ncclGroupStart());
    for (int peer = 1; peer < worker.ranks; peer++)
        CHECK(ncclRecv(others + (peer - 1) * cells, cells, ncclInt, peer, worker.comm,
                       worker.stream));
    CHECK(ncclGroupEnd());
    add_matrices<<<blocks_for(cells), THREADS, 0, worker.stream>>>(others, worker.ranks - 1, cells,
                                                                   confusion);
    CHECK(cudaStreamSynchronize(worker.stream));
    CHECK(cudaFree(others));
}

void evaluate(const Worker &worker, int *confusion) {
    const int cells = worker.classes * worker.classes;
    const int blocks =
        blocks_for(worker.count) < MAX_BLOCKS ? blocks_for(worker.count) : MAX_BLOCKS;
    CHECK(cudaMemsetAsync(confusion, 0, sizeof(int) * cells, worker.stream));
    if (blocks > 0)
        count_outcomes<<<blocks, THREADS, 0, worker.stream>>>(worker, confusion);
    if (worker.rank > 0)
        CHECK(ncclSend(confusion, cells, ncclInt, 0, worker.comm, worker.stream));
    else
        collect(worker, cells, confusion);
}
