// ranks: 3
// expect: deadlock
// says: rank 0 for rank 1 to receive, rank 1 for rank 2 to send, rank 2 for rank 0 to send
#include "suite.h"

int main(void) {
    start();
    if (rank == 0)
        MPI_Ssend(&x, 1, MPI_INT, 1, 0, WORLD); // here
    else
        MPI_Recv(&x, 1, MPI_INT, right, 0, WORLD, IGNORE); // here
    return finish();
}
