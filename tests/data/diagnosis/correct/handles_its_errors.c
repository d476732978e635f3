// ranks: 2
// expect: passed
// also: openmpi5
#include "suite.h"

int main(void) {
    start();
    MPI_Errhandler before;
    MPI_Comm_get_errhandler(WORLD, &before);
    assert(before == MPI_ERRORS_ARE_FATAL);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    assert(MPI_Send(&x, 1, MPI_INT, size, 0, WORLD) != MPI_SUCCESS);
    assert(MPI_Send(&x, -1, MPI_INT, right, 0, WORLD) != MPI_SUCCESS);
    MPI_Comm_set_errhandler(WORLD, before);
    MPI_Errhandler_free(&before);
    MPI_Barrier(WORLD);
    return finish();
}
