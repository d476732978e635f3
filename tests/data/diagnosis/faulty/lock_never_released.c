// ranks: 2
// expect: deadlock
// says: rank 1 waits in MPI_Win_lock for a lock that rank 0 holds
// also: openmpi5
#include "suite.h"

int main(void) {
    start();
    MPI_Win window;
    MPI_Win_create(&x, sizeof x, sizeof x, MPI_INFO_NULL, WORLD, &window);
    if (rank == 0)
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    MPI_Barrier(WORLD);
    if (rank == 1)
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window); // here
    MPI_Barrier(WORLD); // here
    MPI_Win_unlock(0, window);
    MPI_Win_free(&window);
    return finish();
}
