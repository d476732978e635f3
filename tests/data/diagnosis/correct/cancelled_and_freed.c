// ranks: 2
// expect: passed
#include "suite.h"

int main(void) {
    start();
    MPI_Request request;
    MPI_Status status;
    MPI_Irecv(&y, 1, MPI_INT, MPI_ANY_SOURCE, 5, WORLD, &request);
    MPI_Cancel(&request);
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &x);
    assert(x);
    MPI_Barrier(WORLD);
    MPI_Irecv(&y, 1, MPI_INT, left, 5, WORLD, &request);
    MPI_Request_free(&request);
    MPI_Issend(&rank, 1, MPI_INT, right, 5, WORLD, &request);
    MPI_Request_free(&request);
    MPI_Sendrecv(&rank, 1, MPI_INT, right, 5, &x, 1, MPI_INT, left, 5, WORLD, IGNORE);
    MPI_Barrier(WORLD);
    return finish();
}
