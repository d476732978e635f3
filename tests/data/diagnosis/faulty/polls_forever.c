// ranks: 2
// expect: deadlock
// test: timeout: 2s
// says: rank 0 polls for a message from rank 1, which has already finished
// also: slow
#include "suite.h"

int main(void) {
    start();
    while (rank == 0 && !x) MPI_Iprobe(1, 0, WORLD, &x, IGNORE); // here
    return finish();
}
