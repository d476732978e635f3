// ranks: 1
// expect: deadlock
// says: rank 0 waits for itself to receive
#include "suite.h"

int main(void) {
    start();
    MPI_Ssend(&x, 1, MPI_INT, rank, 0, WORLD); // here
    MPI_Recv(&y, 1, MPI_INT, rank, 0, WORLD, IGNORE);
    return finish();
}
