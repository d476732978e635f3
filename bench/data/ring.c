// Sums the ranks by passing a token round. Each sample hand-in defines FAULT as one statement.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static void compute_for(double seconds) {
    clock_t start = clock();
    while (clock() - start < seconds * CLOCKS_PER_SEC)
        continue;
}

static void use_memory(size_t bytes) {
    volatile char *block = malloc(bytes);
    for (size_t at = 0; block && at < bytes; at += 4096)
        block[at] = 1;
}

int main(int argc, char **argv) {
    int rank, size, token = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    FAULT;
    if (rank)
        MPI_Recv(&token, 1, MPI_INT, rank - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    token += rank;
    MPI_Send(&token, 1, MPI_INT, (rank + 1) % size, 0, MPI_COMM_WORLD);
    if (!rank) {
        MPI_Recv(&token, 1, MPI_INT, size - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        printf("%s\n", token == size * (size - 1) / 2 ? "ok" : "wrong");
    }
    return MPI_Finalize();
}
