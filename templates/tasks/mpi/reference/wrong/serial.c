// Brings every block back to rank 0, which adds them up alone.
// expect: rule_violation
// says: rank 0 does 100% of the work

long long sum_of_squares(const int *values, int count) {
    int rank, size, all = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Reduce(&count, &all, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    int counts[size], starts[size], *whole = calloc(all + 1, sizeof *whole);
    MPI_Allgather(&count, 1, MPI_INT, counts, 1, MPI_INT, MPI_COMM_WORLD);
    for (int i = 0; i < size; i++)
        starts[i] = i ? starts[i - 1] + counts[i - 1] : 0;
    MPI_Gatherv(values, count, MPI_INT, whole, counts, starts, MPI_INT, 0, MPI_COMM_WORLD);
    long long sum = 0;
    for (int i = 0; i < all; i++)
        sum += (long long)whole[i] * whole[i];
    free(whole);
    return sum;
}
