// ranks: 2
// expect: deadlock
// says: that rank 0 sent on another communicator
#include "suite.h"

int main(void) {
    start();
    MPI_Comm copy;
    MPI_Comm_dup(WORLD, &copy);
    if (rank == 0)
        MPI_Send(&x, 1, MPI_INT, 1, 0, copy);
    else
        MPI_Recv(&x, 1, MPI_INT, 0, 0, WORLD, IGNORE); // here
    return finish();
}
