// ranks: 2
// expect: passed
// says: MPI_Put and rank 1's MPI_Get reach the same bytes .* give each an exclusive lock
// says: MPI_Get of MPI_INT starts at byte 9 of rank 0's window, whose displacements count in units of 1
// says: MPI_Get has MPI_FLOAT at the target, but rank 0's window holds MPI_INT
// says: the memory of a window is freed before MPI_Win_free
// also: slow
#include "suite.h"

int main(void) {
    start();
    int *cells = calloc(4, sizeof *cells);
    float real;
    MPI_Win window;
    MPI_Win_create(cells, 4 * sizeof *cells, 1, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, window);
    if (rank == 0)
        MPI_Put(&x, 1, MPI_INT, 0, 0, 1, MPI_INT, window); // here
    else
        MPI_Get(&x, 1, MPI_INT, 0, 0, 1, MPI_INT, window); // here
    MPI_Get(&y, 1, MPI_INT, 0, 9, 1, MPI_INT, window); // here
    MPI_Get(&real, 1, MPI_FLOAT, 0, 4, 1, MPI_FLOAT, window); // here
    MPI_Win_unlock(0, window);
    MPI_Barrier(WORLD);
    free(cells); // here
    MPI_Win_free(&window);
    return finish();
}
