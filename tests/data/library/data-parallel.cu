// Another answer: each warp adds its share of the means atomically. Two all-reduces in one group,
// out of place, carry the gradient and the loss. A rank without samples launches nothing before
// them.
__device__ void add_from_warp(double *sum, double value) {
    for (int lanes = 16; lanes > 0; lanes /= 2)
        value += __shfl_down_sync(~0u, value, lanes);
    if (threadIdx.x % 32 == 0)
        atomicAdd(sum, value);
}

__global__ void accumulate(Worker worker, double *means) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const bool inside = i < worker.count;
    double error = inside ? -worker.y[i] : 0;
    for (int j = worker.features - 1; inside && j >= 0; j--)
        error = fma(worker.weights[j], worker.x[j * worker.count + i], error);
    const double share = error / worker.total;
    add_from_warp(means, share * error / 2);
    for (int j = 0; j < worker.features; j++)
        add_from_warp(means + 1 + j, inside ? share * worker.x[j * worker.count + i] : 0);
}

__global__ void descend(double *weights, const double *gradient, double rate) {
    weights[threadIdx.x] -= rate * gradient[threadIdx.x];
}

double train_step(const Worker &worker, double rate) {
    const size_t bytes = sizeof(double) * (worker.features + 1);
    double *own = worker.scratch, *all, loss;
    CHECK(cudaMallocAsync(&all, bytes, worker.stream));
    CHECK(cudaMemsetAsync(own, 0, bytes, worker.stream));
    if (worker.count > 0)
        accumulate<<<(worker.count + 95) / 96, 96, 0, worker.stream>>>(worker, own);
    CHECK(ncclGroupStart());
    CHECK(ncclAllReduce(own + 1, all + 1, worker.features, ncclFloat64, ncclSum, worker.comm,
                        worker.stream));
    CHECK(ncclAllReduce(own, all, 1, ncclFloat64, ncclSum, worker.comm, worker.stream));
    CHECK(ncclGroupEnd());
    descend<<<1, worker.features, 0, worker.stream>>>(worker.weights, all + 1, rate);
    CHECK(cudaMemcpyAsync(&loss, all, sizeof loss, cudaMemcpyDeviceToHost, worker.stream));
    CHECK(cudaFreeAsync(all, worker.stream));
    CHECK(cudaStreamSynchronize(worker.stream));
    return loss;
}
