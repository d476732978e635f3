// ranks: 2
// expect: deadlock
// says: rank 0 waits in MPI_Win_wait for rank 1 to call MPI_Win_start and MPI_Win_complete
#include "suite.h"

int main(void) {
    start();
    MPI_Win window;
    MPI_Win_create(&x, sizeof x, sizeof x, MPI_INFO_NULL, WORLD, &window);
    MPI_Group all, other;
    MPI_Comm_group(WORLD, &all);
    MPI_Group_incl(all, 1, &right, &other);
    if (rank == 0) {
        MPI_Win_post(other, 0, window);
        MPI_Win_wait(window); // here
    }
    MPI_Win_free(&window);
    return finish();
}
