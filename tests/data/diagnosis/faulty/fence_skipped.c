// ranks: 2
// expect: deadlock
// says: rank 0 calls MPI_Win_fence where rank 1 calls MPI_Win_free
// also: openmpi5
#include "suite.h"

int main(void) {
    start();
    MPI_Win window;
    MPI_Win_create(&x, sizeof x, sizeof x, MPI_INFO_NULL, WORLD, &window);
    if (rank == 0) {
        MPI_Win_fence(0, window); // here
        MPI_Put(&y, 1, MPI_INT, 1, 0, 1, MPI_INT, window);
        MPI_Win_fence(0, window);
    }
    MPI_Win_free(&window); // here
    return finish();
}
