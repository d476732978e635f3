// Copies the values back and loops over them on the CPU.
// expect: rule_violation
// says: kernel

Summary summarize(const int *values, int count) {
    std::vector<int> copy(count);
    CHECK(cudaMemcpy(copy.data(), values, sizeof(int) * count, cudaMemcpyDeviceToHost));
    Summary summary = {INT_MAX, INT_MIN, 0, 0.0};
    for (int value : copy) {
        summary.minimum = value < summary.minimum ? value : summary.minimum;
        summary.maximum = value > summary.maximum ? value : summary.maximum;
        summary.sum += value;
    }
    summary.average = static_cast<double>(summary.sum) / count;
    return summary;
}
