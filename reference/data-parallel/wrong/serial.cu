// Finds a rank's whole gradient in one GPU thread.
// expect: rule_violation
// says: one thread does it alone

__global__ void sum_products(Worker worker, double *sums) {
    for (int j = 0; j <= worker.features; j++)
        sums[j] = 0;
    for (int i = 0; i < worker.count; i++) {
        double error = -worker.y[i];
        for (int j = 0; j < worker.features; j++)
            error += worker.weights[j] * worker.x[j * worker.count + i];
        for (int j = 0; j < worker.features; j++)
            sums[j] += error * worker.x[j * worker.count + i];
        sums[worker.features] += error * error;
    }
}

__global__ void descend(Worker worker, const double *sums, double step) {
    for (int j = 0; j < worker.features; j++)
        worker.weights[j] -= step * sums[j];
}

double train_step(const Worker &worker, double rate) {
    double *sums = worker.scratch, squares;
    sum_products<<<1, 1, 0, worker.stream>>>(worker, sums);
    CHECK(ncclAllReduce(sums, sums, worker.features + 1, ncclDouble, ncclSum, worker.comm,
                        worker.stream));
    descend<<<1, 1, 0, worker.stream>>>(worker, sums, rate / worker.total);
    CHECK(cudaStreamSynchronize(worker.stream));
    CHECK(cudaMemcpy(&squares, sums + worker.features, sizeof squares, cudaMemcpyDeviceToHost));
    return squares / (2 * worker.total);
}
