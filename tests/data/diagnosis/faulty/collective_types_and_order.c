// ranks: 2
// expect: runtime_error
// says: rank 0 calls MPI_Reduce with 1 MPI_FLOAT, but rank 1 with 1 MPI_INT
// says: rank 0's MPI_Scatterv sends 1 MPI_INT to rank 1, which expects 2 MPI_INT
// says: rank 0 calls MPI_Bcast where rank 1 calls MPI_Reduce
#include "suite.h"

int main(void) {
    start();
    float part = 1, total;
    int data[2] = {0}, mine[2];
    if (rank == 0)
        MPI_Reduce(&part, &total, 1, MPI_FLOAT, MPI_SUM, 0, WORLD); // here
    else
        MPI_Reduce(&x, NULL, 1, MPI_INT, MPI_SUM, 0, WORLD); // here
    MPI_Scatterv(data, (int[]){1, 1}, (int[]){0, 1}, MPI_INT, mine, 1 + rank, MPI_INT, 0, WORLD);
    if (rank == 0)
        MPI_Bcast(&x, 1, MPI_INT, 0, WORLD); // here
    MPI_Reduce(&x, &y, 1, MPI_INT, MPI_SUM, 0, WORLD); // here
    if (rank != 0)
        MPI_Bcast(&x, 1, MPI_INT, 0, WORLD);
    return finish();
}
