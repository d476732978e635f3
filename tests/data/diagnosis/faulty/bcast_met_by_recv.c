// ranks: 3
// expect: deadlock
// says: MPI_Recv from rank 0, tag 0
// says: rank 0, which has already finished
#include "suite.h"

int main(void) {
    start();
    if (rank == 0)
        MPI_Bcast(&x, 1, MPI_INT, 0, WORLD);
    else
        MPI_Recv(&x, 1, MPI_INT, 0, 0, WORLD, IGNORE); // here
    return finish();
}
