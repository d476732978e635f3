// ranks: 3
// expect: passed
// also: openmpi5
// test: traffic: {max_messages: 0}
#include "suite.h"

int main(void) {
    start();
    int *cells;
    MPI_Win window;
    MPI_Group all, before, after;
    MPI_Comm_group(WORLD, &all);
    MPI_Group_incl(all, 1, &left, &before);
    MPI_Group_incl(all, 1, &right, &after);
    MPI_Win_allocate(size * sizeof *cells, sizeof *cells, MPI_INFO_NULL, WORLD, &cells, &window);
    for (int round = 0; round < 3; round++) {
        MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
        MPI_Put(&rank, 1, MPI_INT, 0, rank, 1, MPI_INT, window);
        MPI_Accumulate(&rank, 1, MPI_INT, 1, 0, 1, MPI_INT, MPI_SUM, window);
        MPI_Win_fence(0, window);
        MPI_Get(&x, 1, MPI_INT, 0, 1, 1, MPI_INT, window);
        MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
        MPI_Win_post(before, 0, window);
        pause_for(rank * 0.02);
        MPI_Win_start(after, 0, window);
        MPI_Put(&x, 1, MPI_INT, right, 0, 1, MPI_INT, window);
        MPI_Win_complete(window);
        x++;
        MPI_Win_wait(window);
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
        MPI_Get(&y, 1, MPI_INT, 0, 2, 1, MPI_INT, window);
        MPI_Win_flush(0, window);
        y++;
        MPI_Put(&y, 1, MPI_INT, 0, 2, 1, MPI_INT, window);
        MPI_Win_unlock(0, window);
        MPI_Barrier(WORLD);
    }
    MPI_Win_free(&window);
    return finish();
}
