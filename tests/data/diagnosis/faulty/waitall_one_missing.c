// ranks: 3
// expect: deadlock
// says: MPI_Waitall for MPI_Irecv from rank 1, tag 2
// also: openmpi5
#include "suite.h"

int main(void) {
    start();
    MPI_Request requests[3];
    int z;
    MPI_Irecv(&y, 1, MPI_INT, left, 1, WORLD, &requests[0]);
    MPI_Isend(&x, 1, MPI_INT, right, 1, WORLD, &requests[1]);
    MPI_Irecv(&z, 1, MPI_INT, right, 2, WORLD, &requests[2]);
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE); // here
    return finish();
}
