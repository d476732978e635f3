// expect: wrong_answer
// Takes it that there are no more values than threads.
__global__ void add_squares(const int *values, int count, unsigned long long *sum) {
    const int first = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned long long own = 0;
    const int i = first;
    if (i < count)
        own += (long long)values[i] * values[i];
    atomicAdd(sum, own);
}
