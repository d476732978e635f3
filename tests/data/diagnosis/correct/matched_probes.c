// ranks: 2
// expect: passed
#include "suite.h"

int main(void) {
    start();
    MPI_Message message;
    MPI_Request requests[3];
    MPI_Issend(&rank, 1, MPI_INT, right, 1, WORLD, &requests[0]);
    MPI_Issend(&size, 1, MPI_INT, right, 2, WORLD, &requests[1]);
    MPI_Mprobe(MPI_ANY_SOURCE, 2, WORLD, &message, IGNORE);
    MPI_Mrecv(&y, 1, MPI_INT, &message, IGNORE);
    for (int found = 0; !found;)
        MPI_Improbe(left, MPI_ANY_TAG, WORLD, &found, &message, IGNORE);
    MPI_Imrecv(&x, 1, MPI_INT, &message, &requests[2]);
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
    assert(x == left && y == size);
    return finish();
}
