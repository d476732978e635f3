__global__ void add_squares(const int *values, int count, unsigned long long *sum) {
    const int first = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned long long own = 0;
    for (int i = first; i < count; i += gridDim.x * blockDim.x)
        own += (long long)values[i] * values[i];
    atomicAdd(sum, own);
}
