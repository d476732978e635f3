// ranks: 2
// expect: runtime_error
// test: sanitize: [address]
// says: rank 1
// says: heap.buffer.overflow
#include "suite.h"

int main(void) {
    start();
    volatile int *cells = malloc(size * sizeof *cells);
    cells[rank + 1] = 1; // here
    MPI_Barrier(WORLD);
    return finish();
}
