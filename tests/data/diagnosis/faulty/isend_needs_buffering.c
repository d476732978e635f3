// ranks: 3
// expect: deadlock
// test: synchronous_sends: true
// says: MPI_Wait for MPI_Isend to rank 1, tag 0
// says: only works thanks to buffering
#include "suite.h"

int main(void) {
    start();
    MPI_Request request;
    MPI_Isend(&x, 1, MPI_INT, right, 0, WORLD, &request);
    MPI_Wait(&request, IGNORE); // here
    MPI_Recv(&y, 1, MPI_INT, left, 0, WORLD, IGNORE);
    return finish();
}
