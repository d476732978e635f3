// ranks: 2
// expect: timeout
// test: timeout: 2s
// says: MPI_Iprobe
// also: slow
#include "suite.h"

int main(void) {
    start();
    while (rank == 0 && !x) MPI_Iprobe(1, 0, WORLD, &x, IGNORE); // here
    return finish();
}
