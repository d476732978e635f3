// ranks: 3
// expect: deadlock
// says: rank 0 waits for a message from any rank, but all others
#include "suite.h"

int main(void) {
    start();
    MPI_Request both[2];
    if (rank == 1)
        MPI_Send(&x, 1, MPI_INT, 0, 0, WORLD);
    if (rank == 0) {
        MPI_Irecv(&x, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &both[0]);
        MPI_Irecv(&y, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &both[1]);
        MPI_Waitall(2, both, MPI_STATUSES_IGNORE); // here
    }
    return finish();
}
