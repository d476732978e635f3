int main() {
    int count;
    if (scanf("%d", &count) != 1)
        return 1;
    int *values = (int *)malloc(count * sizeof *values);
    for (int i = 0; i < count; i++)
        if (scanf("%d", &values[i]) != 1)
            return 1;

    int *device_values;
    unsigned long long *device_sum, sum = 0;
    cudaMalloc(&device_values, count * sizeof *values);
    cudaMalloc(&device_sum, sizeof sum);
    cudaMemcpy(device_values, values, count * sizeof *values, cudaMemcpyHostToDevice);
    cudaMemcpy(device_sum, &sum, sizeof sum, cudaMemcpyHostToDevice);
    add_squares<<<2, 64>>>(device_values, count, device_sum);
    if (cudaGetLastError() != cudaSuccess ||
        cudaMemcpy(&sum, device_sum, sizeof sum, cudaMemcpyDeviceToHost) != cudaSuccess)
        return 1;
    printf("sum of squares: %llu\n", sum);
    cudaFree(device_values);
    cudaFree(device_sum);
    free(values);
    return 0;
}
