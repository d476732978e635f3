// Your kernels go here.

// `values` points to `count` integers in device memory; count is at least 1.
Summary summarize(const int *values, int count) {
    Summary summary = {0, 0, 0, 0.0};
    // Your code: reduce on the GPU, and copy only the result back.
    return summary;
}
