// ranks: 2
// expect: timeout
// says: still running
// says: no rank could get what it was waiting or polling for: every rank waits for a message from any
// test: timeout: 2s
// also: slow
#include "suite.h"

int main(void) {
    start();
    for (long tried = 0; !x; tried++) {
        MPI_Iprobe(MPI_ANY_SOURCE, 0, WORLD, &x, IGNORE);
        x |= tried * tried % 4 == size;
    }
    return finish();
}
