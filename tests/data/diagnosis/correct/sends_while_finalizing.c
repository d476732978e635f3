// ranks: 2
// expect: passed
#include "suite.h"

static int send_late(MPI_Comm comm, int key, void *value, void *extra) {
    pause_for(0.4);
    return MPI_Send(&rank, 1, MPI_INT, 0, 0, WORLD);
}

int main(void) {
    start();
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, send_late, &x, NULL);
    if (rank == 1)
        MPI_Comm_set_attr(MPI_COMM_SELF, x, NULL);
    else
        MPI_Recv(&y, 1, MPI_INT, 1, 0, WORLD, IGNORE);
    return finish();
}
