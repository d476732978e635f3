// ranks: 2
// expect: deadlock
// says: rank 0 sends to rank 1, which has already finished
#include "suite.h"

int main(void) {
    start();
    static double data[100000];
    if (rank == 0)
        MPI_Send(data, 100000, MPI_DOUBLE, 1, 0, WORLD); // here
    return finish();
}
