// ranks: 4
// expect: passed
#include "suite.h"

int main(void) {
    start();
    MPI_Comm half, bridge, merged;
    MPI_Comm_split(WORLD, rank % 2, rank, &half);
    MPI_Intercomm_create(half, 0, WORLD, 1 - rank % 2, 0, &bridge);
    MPI_Sendrecv(&rank, 1, MPI_INT, rank / 2, 0, &y, 1, MPI_INT, MPI_ANY_SOURCE, 0, bridge, IGNORE);
    assert(y == (rank ^ 1));
    MPI_Bcast(&y, 1, MPI_INT, rank % 2 ? 0 : rank ? MPI_PROC_NULL : MPI_ROOT, bridge);
    MPI_Intercomm_merge(bridge, rank % 2, &merged);
    MPI_Barrier(merged);
    return finish();
}
