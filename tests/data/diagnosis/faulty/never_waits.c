// ranks: 2
// expect: rule_violation
// test: warnings: fail
// says: the request of MPI_Isend to rank 1, tag 1 was never completed
#include "suite.h"

int main(void) {
    start();
    MPI_Request first, second;
    if (rank == 0) {
        MPI_Isend(&x, 1, MPI_INT, 1, 1, WORLD, &first); // here
        MPI_Isend(&y, 1, MPI_INT, 1, 2, WORLD, &second);
        MPI_Wait(&second, IGNORE);
    }
    for (int tag = 1; rank == 1 && tag <= 2; tag++)
        MPI_Recv(&x, 1, MPI_INT, 0, tag, WORLD, IGNORE);
    return finish();
}
