// Rank 0 reads the values and deals them out in blocks, which need not be of one size.
int main(int argc, char **argv) {
    int rank, size, count = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank == 0 && scanf("%d", &count) != 1)
        MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Bcast(&count, 1, MPI_INT, 0, MPI_COMM_WORLD);
    int *values = calloc(count, sizeof *values), *block = calloc(count, sizeof *block);
    for (int i = 0; rank == 0 && i < count; i++)
        if (scanf("%d", &values[i]) != 1)
            MPI_Abort(MPI_COMM_WORLD, 1);

    int counts[size], starts[size];
    for (int i = 0; i < size; i++) {
        counts[i] = count / size + (i < count % size);
        starts[i] = i ? starts[i - 1] + counts[i - 1] : 0;
    }
    MPI_Scatterv(values, counts, starts, MPI_INT, block, counts[rank], MPI_INT, 0, MPI_COMM_WORLD);

    long long sum = sum_of_squares(block, counts[rank]);
    if (rank == 0)
        printf("sum of squares: %lld\n", sum);
    free(values);
    free(block);
    MPI_Finalize();
    return 0;
}
