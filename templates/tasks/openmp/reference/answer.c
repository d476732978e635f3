long long sum_of_squares(const int *values, int count) {
    long long sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < count; i++)
        sum += (long long)values[i] * values[i];
    return sum;
}
