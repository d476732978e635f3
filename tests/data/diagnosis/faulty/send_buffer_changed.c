// ranks: 2
// expect: rule_violation
// test: warnings: fail
// test: synchronous_sends: true
// says: the buffer of a send was changed before this call completed the send
// also: openmpi5
#include "suite.h"

int main(void) {
    start();
    MPI_Request request;
    MPI_Isend(&x, 1, MPI_INT, right, 0, WORLD, &request);
    MPI_Recv(&y, 1, MPI_INT, left, 0, WORLD, IGNORE);
    x++;
    MPI_Wait(&request, IGNORE); // here
    return finish();
}
