// ranks: 2
// expect: passed
// says: could hang: rank 0's MPI_Bcast may wait for rank 1, which first waits in MPI_Recv
// also: openmpi5
#include "suite.h"

int main(void) {
    start();
    if (rank == 1)
        MPI_Recv(&x, 1, MPI_INT, 0, 0, WORLD, IGNORE); // here
    MPI_Bcast(&y, 1, MPI_INT, 0, WORLD); // here
    if (rank == 0)
        MPI_Send(&x, 1, MPI_INT, 1, 0, WORLD);
    return finish();
}
