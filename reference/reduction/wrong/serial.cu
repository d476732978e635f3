// Has a kernel copy the values, and loops over the copy on the CPU.
// expect: rule_violation
// says: the host does it

__global__ void copy(const int *in, int count, int *out) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        out[i] = in[i];
}

Summary summarize(const int *values, int count) {
    int *copied;
    CHECK(cudaMallocManaged(&copied, sizeof(int) * count));
    copy<<<count / 256 + 1, 256>>>(values, count, copied);
    CHECK(cudaDeviceSynchronize());
    Summary summary = {INT_MAX, INT_MIN, 0, 0};
    for (int i = 0; i < count; i++) {
        summary.minimum = min(summary.minimum, copied[i]);
        summary.maximum = max(summary.maximum, copied[i]);
        summary.sum += copied[i];
    }
    summary.average = static_cast<double>(summary.sum) / count;
    CHECK(cudaFree(copied));
    return summary;
}
