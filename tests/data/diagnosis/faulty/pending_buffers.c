// ranks: 2
// expect: runtime_error
// says: this MPI_Irecv writes to bytes that an earlier, pending MPI_Irecv writes to
// says: halo is read while the MPI_Irecv into it is pending
// says: y is written while the MPI_Isend from it is pending
// also: openmpi5
#include "suite.h"

int main(void) {
    start();
    MPI_Request both[2];
    MPI_Irecv(&x, 1, MPI_INT, left, 1, WORLD, &both[0]); // here
    MPI_Irecv(&x, 1, MPI_INT, left, 2, WORLD, &both[1]); // here
    MPI_Send(&rank, 1, MPI_INT, right, 1, WORLD);
    MPI_Send(&rank, 1, MPI_INT, right, 2, WORLD);
    MPI_Waitall(2, both, MPI_STATUSES_IGNORE);

    int *halo = calloc(8, sizeof *halo);
    MPI_Irecv(halo, 8, MPI_INT, left, 0, WORLD, &both[0]);
    y = halo[0]; // here
    MPI_Isend(&y, 1, MPI_INT, right, 0, WORLD, &both[1]);
    y++; // here
    MPI_Waitall(2, both, MPI_STATUSES_IGNORE);
    return finish();
}
