// ranks: 2
// expect: deadlock
// says: rank 0 calls MPI_Barrier where rank 1 calls MPI_Allreduce
#include "suite.h"

int main(void) {
    start();
    if (rank == 0)
        MPI_Barrier(WORLD); // here
    MPI_Allreduce(&x, &y, 1, MPI_INT, MPI_SUM, WORLD); // here
    if (rank == 1)
        MPI_Barrier(WORLD);
    return finish();
}
