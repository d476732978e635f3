// ranks: 1
// expect: passed
// says: halo is read while
#include "suite.h"

int main(void) {
    start();
    int halo = 0;
    MPI_Request request;
    MPI_Irecv(&halo, 1, MPI_INT, 0, 0, WORLD, &request);
#ifndef PARGRADE_LITERAL // a load that only the optimised program makes
    x = halo;
#endif
    MPI_Send(&x, 1, MPI_INT, 0, 0, WORLD);
    MPI_Wait(&request, IGNORE);
    return finish();
}
