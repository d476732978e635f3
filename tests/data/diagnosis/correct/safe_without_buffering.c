// ranks: 3
// expect: passed
// test: synchronous_sends: true
// also: openmpi5
#include "suite.h"

int main(void) {
    start();
    static char room[1000];
    void *old;
    MPI_Sendrecv(&rank, 1, MPI_INT, right, 0, &y, 1, MPI_INT, left, 0, WORLD, IGNORE);
    MPI_Buffer_attach(room, sizeof room);
    MPI_Bsend(&rank, 1, MPI_INT, right, 1, WORLD);
    MPI_Recv(&x, 1, MPI_INT, left, 1, WORLD, IGNORE);
    assert(x == left && y == left);
    MPI_Buffer_detach(&old, &x);
    MPI_Request request;
    MPI_Isend(&rank, 1, MPI_INT, rank, 2, WORLD, &request);
    MPI_Recv(&x, 1, MPI_INT, rank, 2, WORLD, IGNORE);
    MPI_Wait(&request, IGNORE);
    return finish();
}
