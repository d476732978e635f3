// ranks: 3
// expect: deadlock
// says: ranks 0 and 2 wait in MPI_Barrier, which rank 1 has not called: it waits in MPI_Recv from rank 0
#include "suite.h"

int main(void) {
    start();
    if (rank == 1)
        MPI_Recv(&x, 1, MPI_INT, 0, 0, WORLD, IGNORE); // here
    MPI_Barrier(WORLD); // here
    if (rank == 0)
        MPI_Send(&x, 1, MPI_INT, 1, 0, WORLD);
    return finish();
}
