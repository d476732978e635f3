// ranks: 2
// expect: deadlock
// says: MPI_Wait for MPI_Irecv from rank 1, tag 0
#include "suite.h"

int main(void) {
    start();
    MPI_Request request;
    MPI_Irecv(&y, 1, MPI_INT, right, 0, WORLD, &request);
    MPI_Wait(&request, IGNORE); // here
    MPI_Send(&x, 1, MPI_INT, right, 0, WORLD);
    return finish();
}
