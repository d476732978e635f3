// Reads integers from standard input until it ends.
int main() {
    std::vector<int> input;
    for (int value; scanf("%d", &value) == 1;)
        input.push_back(value);
    if (input.empty() || !feof(stdin)) {
        fprintf(stderr, "the input must be one or more integers\n");
        return 2;
    }

    int *values;
    CHECK(cudaMalloc(&values, sizeof(int) * input.size()));
    CHECK(cudaMemcpy(values, input.data(), sizeof(int) * input.size(), cudaMemcpyHostToDevice));
    const Summary summary = summarize(values, static_cast<int>(input.size()));
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    CHECK(cudaFree(values));

    printf("minimum %d\nmaximum %d\nsum %lld\naverage %.3f\n", summary.minimum, summary.maximum,
           summary.sum, summary.average);
    return 0;
}
