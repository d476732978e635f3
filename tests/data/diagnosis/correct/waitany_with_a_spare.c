// ranks: 2
// expect: passed
#include "suite.h"

int main(void) {
    start();
    MPI_Request requests[2];
    int index;
    MPI_Irecv(&x, 1, MPI_INT, left, 1, WORLD, &requests[0]);
    MPI_Irecv(&y, 1, MPI_INT, left, 2, WORLD, &requests[1]);
    MPI_Send(&rank, 1, MPI_INT, right, 2, WORLD);
    MPI_Waitany(2, requests, &index, IGNORE);
    MPI_Barrier(WORLD);
    MPI_Send(&rank, 1, MPI_INT, right, 1, WORLD);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    assert(index == 1 && x == left);
    return finish();
}
