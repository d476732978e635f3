// ranks: 2
// expect: passed
// also: openmpi5
#include "suite.h"

int main(void) {
    start();
    int cells[4], one = 1;
    MPI_Win window;
    MPI_Win_create(cells, sizeof cells, sizeof *cells, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_fence(0, window);
    if (rank == 1) {
        cells[0] = 4;
        MPI_Recv(NULL, 0, MPI_INT, 0, 0, WORLD, IGNORE);
    } else {
        MPI_Ssend(NULL, 0, MPI_INT, 1, 0, WORLD);
        MPI_Get(&x, 1, MPI_INT, 1, 0, 1, MPI_INT, window);
    }
    MPI_Win_fence(0, window);
    cells[0] = cells[1] = 5;
    MPI_Barrier(WORLD);
    MPI_Get(&x, 1, MPI_INT, right, 0, 1, MPI_INT, window);
    cells[2] = cells[0];
    MPI_Fetch_and_op(&one, &y, MPI_INT, 0, 1, MPI_SUM, window);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
    assert(x == 5 && y >= 5);

    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, window);
    MPI_Barrier(WORLD);
    cells[3] = 9;
    MPI_Win_unlock(rank, window);
    MPI_Win_lock(MPI_LOCK_SHARED, right, 0, window);
    MPI_Get(&x, 1, MPI_INT, right, 3, 1, MPI_INT, window);
    MPI_Win_unlock(right, window);
    assert(x == 9);

    MPI_Barrier(WORLD);
    MPI_Win_lock_all(0, window);
    if (rank == 0) {
        MPI_Put(&one, 1, MPI_INT, 1, 0, 1, MPI_INT, window);
        MPI_Win_flush(1, window);
        MPI_Send(NULL, 0, MPI_INT, 1, 0, WORLD);
    } else {
        MPI_Recv(NULL, 0, MPI_INT, 0, 0, WORLD, IGNORE);
        MPI_Get(&x, 1, MPI_INT, 1, 0, 1, MPI_INT, window);
    }
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
    return finish();
}
