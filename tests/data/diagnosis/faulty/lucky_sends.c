// ranks: 3
// expect: passed
// says: could hang with a larger message: rank \d's MPI_Send may wait for the receive of rank \d, which first waits in MPI_Send
// says: MPI_Rsend needs rank \d's receive to be posted before
#include "suite.h"

int main(void) {
    start();
    MPI_Send(&rank, 1, MPI_INT, right, 0, WORLD); // here
    MPI_Recv(&x, 1, MPI_INT, left, 0, WORLD, IGNORE);
    MPI_Barrier(WORLD);
    if (rank == 0)
        MPI_Rsend(&x, 1, MPI_INT, 1, 0, WORLD); // here
    if (rank == 1)
        MPI_Recv(&x, 1, MPI_INT, 0, 0, WORLD, IGNORE);
    return finish();
}
