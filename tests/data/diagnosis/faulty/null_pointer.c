// ranks: 3
// expect: runtime_error
// says: rank 2
// says: invalid write at address 0x0
// also: openmpi5
#include "suite.h"

int main(void) {
    start();
    int *volatile cell = rank == 2 ? NULL : &x;
    *cell = 1; // here
    MPI_Barrier(WORLD);
    return finish();
}
