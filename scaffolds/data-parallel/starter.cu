// Your kernels go here.

// Called on every rank, once for each step. Returns the loss on all samples, before the update.
double train_step(const Worker &worker, double rate) {
    // Your code: this rank's sums, an ncclAllReduce, and the update of worker.weights.
    return 0;
}
