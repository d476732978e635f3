long long sum_of_squares(const int *values, int count) {
    // Your code here.
    return 0;
}
