// ranks: 3
// expect: passed
// also: slow
// test: memory: 3GiB
#include "suite.h"

int main(void) {
    start();
    enum { COUNT = 40 << 20 };
    int *data = calloc(COUNT, sizeof *data);
    data[COUNT - 1] = 1;
    MPI_Allreduce(MPI_IN_PLACE, data, COUNT, MPI_INT, MPI_SUM, WORLD);
    assert(data[COUNT - 1] == size);
    return finish();
}
