// expect: wrong_answer
// Multiplies in 32 bits, which only the hidden test shows.
long long sum_of_squares(const int *values, int count) {
    long long sum = 0;
    for (int i = 0; i < count; i++)
        sum += values[i] * values[i];
    return sum;
}
