// ranks: 2
// expect: passed
// also: slow
// test: memory: 3GiB
#include "suite.h"

int main(void) {
    start();
    enum { SIZE = 700 << 20 };
    char *data = malloc(SIZE);
    if (rank == 0)
        MPI_Send(memset(data, 7, SIZE), SIZE, MPI_CHAR, 1, 0, WORLD);
    else
        MPI_Recv(data, SIZE, MPI_CHAR, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, IGNORE);
    assert(data[SIZE - 1] == 7);
    return finish();
}
