// ranks: 16
// expect: passed
#include "suite.h"

int main(void) {
    start();
    for (int step = 0; step < 30; step++) {
        x = step;
        MPI_Sendrecv_replace(&x, 1, MPI_INT, right, step, left, step, WORLD, IGNORE);
        MPI_Allreduce(&x, &y, 1, MPI_INT, MPI_SUM, WORLD);
        assert(y == step * size);
    }
    return finish();
}
