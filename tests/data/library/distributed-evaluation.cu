// Another answer: the last ranks get the larger shards, and the counts pass along a chain. Each
// rank counts on top of what it has received, so one without samples launches no kernel.
__global__ void count_guesses(Worker worker, int *confusion) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < worker.count;
         i += gridDim.x * blockDim.x) {
        int guess = 0, highest = INT_MIN;
        for (int c = worker.classes - 1; c >= 0; c--) {
            int score = 0;
            for (int j = 0; j < worker.features; j++)
                score += worker.weights[c * worker.features + j] * worker.x[j * worker.count + i];
            if (score >= highest) {
                highest = score;
                guess = c;
            }
        }
        atomicAdd(&confusion[worker.label[i] * worker.classes + guess], 1);
    }
}

Shard shard_of(int total, int rank, int ranks) {
    const int least = total / ranks, larger_before = rank - (ranks - total % ranks);
    return {rank * least + (larger_before > 0 ? larger_before : 0), least + (larger_before >= 0)};
}

void evaluate(const Worker &worker, int *confusion) {
    const int cells = worker.classes * worker.classes;
    if (worker.rank + 1 < worker.ranks)
        CHECK(ncclRecv(confusion, cells, ncclInt32, worker.rank + 1, worker.comm, worker.stream));
    else
        CHECK(cudaMemsetAsync(confusion, 0, sizeof(int) * cells, worker.stream));
    if (worker.count > 0)
        count_guesses<<<24, 96, 0, worker.stream>>>(worker, confusion);
    if (worker.rank > 0)
        CHECK(ncclSend(confusion, cells, ncclInt32, worker.rank - 1, worker.comm, worker.stream));
}
