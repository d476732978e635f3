// ranks: 3
// expect: passed
#include "suite.h"

int main(void) {
    start();
    MPI_Comm copy;
    MPI_Request requests[2];
    MPI_Comm_dup(WORLD, &copy);
    x = rank;
    MPI_Iallreduce(&size, &y, 1, MPI_INT, MPI_SUM, rank % 2 ? WORLD : copy, &requests[0]);
    MPI_Iallreduce(MPI_IN_PLACE, &x, 1, MPI_INT, MPI_SUM, rank % 2 ? copy : WORLD, &requests[1]);
    MPI_Barrier(WORLD);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    assert(x > 0 && y > 0);
    return finish();
}
