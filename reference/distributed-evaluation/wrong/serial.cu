// Classifies a rank's whole shard in one GPU thread.
// expect: rule_violation
// says: one thread does it alone

Shard shard_of(int total, int rank, int ranks) {
    const int first = 1L * total * rank / ranks, end = 1L * total * (rank + 1) / ranks;
    return {first, end - first};
}

__global__ void count_outcomes(Worker worker, int *confusion) {
    for (int i = 0; i < worker.count; i++) {
        int best = 0, best_score = INT_MIN;
        for (int c = 0; c < worker.classes; c++) {
            int score = 0;
            for (int j = 0; j < worker.features; j++)
                score += worker.weights[c * worker.features + j] * worker.x[j * worker.count + i];
            if (score > best_score)
                best = c, best_score = score;
        }
        confusion[worker.label[i] * worker.classes + best]++;
    }
}

__global__ void add_matrix(const int *matrix, int cells, int *sum) {
    for (int i = 0; i < cells; i++)
        sum[i] += matrix[i];
}

void evaluate(const Worker &worker, int *confusion) {
    const int cells = worker.classes * worker.classes;
    int *other;
    CHECK(cudaMalloc(&other, sizeof(int) * cells));
    CHECK(cudaMemsetAsync(confusion, 0, sizeof(int) * cells, worker.stream));
    count_outcomes<<<1, 1, 0, worker.stream>>>(worker, confusion);
    if (worker.rank > 0)
        CHECK(ncclSend(confusion, cells, ncclInt, 0, worker.comm, worker.stream));
    for (int peer = 1; worker.rank == 0 && peer < worker.ranks; peer++) {
        CHECK(ncclRecv(other, cells, ncclInt, peer, worker.comm, worker.stream));
        add_matrix<<<1, 1, 0, worker.stream>>>(other, cells, confusion);
    }
    CHECK(cudaStreamSynchronize(worker.stream));
    CHECK(cudaFree(other));
}
