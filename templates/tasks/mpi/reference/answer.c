long long sum_of_squares(const int *values, int count) {
    long long sum = 0, total = 0;
    for (int i = 0; i < count; i++)
        sum += (long long)values[i] * values[i];
    MPI_Reduce(&sum, &total, 1, MPI_LONG_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
    return total;
}
