// ranks: 2
// expect: rule_violation
// test: warnings: fail
// test: synchronous_sends: true
// says: x is written while the MPI_Isend from it is pending
// also: openmpi5
#include "suite.h"

int main(void) {
    start();
    MPI_Request request;
    MPI_Isend(&x, 1, MPI_INT, right, 0, WORLD, &request);
    MPI_Recv(&y, 1, MPI_INT, left, 0, WORLD, IGNORE);
    x++; // here
    MPI_Wait(&request, IGNORE);
    return finish();
}
