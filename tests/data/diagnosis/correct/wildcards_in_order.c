// ranks: 3
// expect: passed
#include "suite.h"

#define TAKE(source, tag) MPI_Recv(&x, 1, MPI_INT, source, tag, WORLD, IGNORE)

int main(void) {
    start();
    MPI_Status status;
    if (rank > 0)
        MPI_Send(&rank, 1, MPI_INT, 0, 0, WORLD);
    if (rank == 0) {
        MPI_Recv(&x, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &status);
        MPI_Recv(&y, 1, MPI_INT, 3 - status.MPI_SOURCE, 0, WORLD, IGNORE);
    }
    MPI_Barrier(WORLD);
    if (rank == 0) {
        TAKE(MPI_PROC_NULL, 0);
        TAKE(MPI_ANY_SOURCE, MPI_ANY_TAG);
        MPI_Send(&x, 1, MPI_INT, 2, 0, WORLD);
        MPI_Recv(&y, 1, MPI_INT, 2, 0, WORLD, IGNORE);
    }
    if (rank == 2)
        MPI_Recv(&x, 1, MPI_INT, 0, 0, WORLD, IGNORE);
    if (rank > 0)
        MPI_Send(&rank, 1, MPI_INT, 0, 0, WORLD);
    return finish();
}
