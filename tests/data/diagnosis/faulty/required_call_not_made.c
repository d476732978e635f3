// ranks: 2
// expect: rule_violation
// test: require: [MPI_Isend]
// says: MPI_Isend
#include "suite.h"

int main(void) {
    start();
    MPI_Request request;
    if (size > 100)
        MPI_Isend(&x, 1, MPI_INT, right, 0, WORLD, &request);
    MPI_Sendrecv(&x, 1, MPI_INT, right, 0, &y, 1, MPI_INT, left, 0, WORLD, IGNORE);
    return finish();
}
