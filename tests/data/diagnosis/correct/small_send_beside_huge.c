// ranks: 2
// expect: passed
// also: slow
// test: memory: 3GiB
#include "suite.h"

int main(void) {
    start();
    enum { SIZE = 300 << 20 };
    char *out = calloc(SIZE, 1), *in = malloc(SIZE);
    MPI_Request requests[3];
    MPI_Isend(&x, 1, MPI_INT, right, 9, WORLD, &requests[0]);
    MPI_Isend(out, SIZE, MPI_CHAR, right, 0, WORLD, &requests[1]);
    MPI_Irecv(in, SIZE, MPI_CHAR, right, 0, WORLD, &requests[2]);
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
    MPI_Recv(&y, 1, MPI_INT, right, 9, WORLD, IGNORE);
    return finish();
}
