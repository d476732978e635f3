__global__ void add_squares(const int *values, int count, unsigned long long *sum) {
    // Your code here.
}
