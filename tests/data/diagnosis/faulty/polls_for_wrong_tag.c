// ranks: 2
// expect: deadlock
// says: rank 1 polls for a message with tag 2, but rank 0 sent it one with tag 1
// test: timeout: 2s
// also: slow
#include "suite.h"

int main(void) {
    start();
    MPI_Request next;
    if (rank == 0) {
        MPI_Send(&x, 1, MPI_INT, 1, 1, WORLD); // here
    } else {
        MPI_Irecv(&x, 1, MPI_INT, 0, 2, WORLD, &next);
        while (!y) MPI_Test(&next, &y, IGNORE); // here
    }
    return finish();
}
