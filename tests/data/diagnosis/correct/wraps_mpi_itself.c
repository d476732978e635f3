// ranks: 2
// expect: passed
#include "suite.h"

int MPI_Bcast(void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm) {
    x++;
    return PMPI_Bcast(buffer, count, type, root, comm);
}

int main(void) {
    start();
    MPI_Bcast((int[]){1, 2}, 2, MPI_INT, 0, WORLD);
    assert(x == 1);
    return finish();
}
