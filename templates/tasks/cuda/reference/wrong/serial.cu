// Lets one thread of many do everything.
// expect: rule_violation
// says: one thread does it alone

__global__ void add_squares(const int *values, int count, unsigned long long *sum) {
    if (blockIdx.x > 0 || threadIdx.x > 0)
        return;
    for (int i = 0; i < count; i++)
        *sum += (long long)values[i] * values[i];
}
