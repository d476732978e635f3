// Accumulates into the sums, and never clears those of the step before.
// expect: wrong_answer

constexpr int THREADS = 128;

static int blocks_for(int count) { return (count + THREADS - 1) / THREADS; }

__global__ void find_errors(Worker worker, double *errors) {
    const int i = blockIdx.x * THREADS + threadIdx.x;
    if (i >= worker.count)
        return;
    double prediction = 0;
    for (int j = 0; j < worker.features; j++)
        prediction += worker.weights[j] * worker.x[j * worker.count + i];
    errors[i] = prediction - worker.y[i];
}

// Block j sums error * feature j over this rank's samples; one more block sums error * error.
__global__ void sum_products(Worker worker, const double *errors, double *sums) {
    __shared__ double partials[THREADS];
    const int t = threadIdx.x, j = blockIdx.x;
    const double *factors = j < worker.features ? worker.x + j * worker.count : errors;
    double mine = 0;
    for (int i = t; i < worker.count; i += THREADS)
        mine += errors[i] * factors[i];
    partials[t] = mine;
    for (int half = THREADS / 2; half > 0; half /= 2) {
        __syncthreads();
        if (t < half)
            partials[t] += partials[t + half];
    }
    if (t == 0)
        sums[j] += partials[0];
}

__global__ void descend(Worker worker, const double *sums, double step) {
    const int j = blockIdx.x * THREADS + threadIdx.x;
    if (j < worker.features)
        worker.weights[j] -= step * sums[j];
}

double train_step(const Worker &worker, double rate) {
    const cudaStream_t stream = worker.stream;
    const int features = worker.features;
    double *errors = worker.scratch, *sums = worker.scratch + worker.count;
    if (worker.count > 0)
        find_errors<<<blocks_for(worker.count), THREADS, 0, stream>>>(worker, errors);
    sum_products<<<features + 1, THREADS, 0, stream>>>(worker, errors, sums);
    CHECK(ncclAllReduce(sums, sums, features + 1, ncclDouble, ncclSum, worker.comm, stream));
    descend<<<blocks_for(features), THREADS, 0, stream>>>(worker, sums, rate / worker.total);

    double squares;
    CHECK(cudaMemcpyAsync(&squares, sums + features, sizeof squares, cudaMemcpyDeviceToHost, stream));
    CHECK(cudaStreamSynchronize(stream));
    return squares / (2 * worker.total);
}
