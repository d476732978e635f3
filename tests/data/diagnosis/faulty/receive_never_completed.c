// ranks: 2
// expect: runtime_error
// says: rank 0's MPI_Irecv from rank 1, tag 0 is never completed
// says: the output was right
// also: openmpi5
#include "suite.h"

int main(void) {
    start();
    MPI_Request request;
    if (rank == 0)
        MPI_Irecv(&x, 1, MPI_INT, 1, 0, WORLD, &request); // here
    else
        MPI_Send(&x, 1, MPI_INT, 0, 0, WORLD); // here
    MPI_Barrier(WORLD);
    return finish();
}
