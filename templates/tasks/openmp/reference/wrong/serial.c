// Starts no threads.
// expect: rule_violation
// says: one thread does all of it

long long sum_of_squares(const int *values, int count) {
    long long sum = 0;
    for (int i = 0; i < count; i++)
        sum += (long long)values[i] * values[i];
    return sum;
}
