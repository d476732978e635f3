// ranks: 2
// expect: rule_violation
// test: forbid: [MPI_Allreduce]
// says: MPI_Allreduce
#include "suite.h"

int main(void) {
    start();
    __typeof__(MPI_Allreduce) *volatile combine = PMPI_Allreduce;
    combine(&x, &y, 1, MPI_INT, MPI_SUM, WORLD); // here
    return finish();
}
