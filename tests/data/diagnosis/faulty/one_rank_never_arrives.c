// ranks: 2
// expect: timeout
// test: timeout: 2s
// says: MPI_Barrier
#include "suite.h"

int main(void) {
    start();
    while (rank == 1) pause_for(0.1);
    MPI_Barrier(WORLD); // here
    return finish();
}
