// ranks: 2
// expect: passed
#include "suite.h"

static void slow_sum(void *in, void *total, int *count, MPI_Datatype *type) {
    int bytes;
    MPI_Type_size(*type, &bytes);
    pause_for(0.8);
    *(int *)total += *(int *)in;
}

int main(void) {
    start();
    MPI_Op sum;
    MPI_Op_create(slow_sum, 1, &sum);
    MPI_Reduce(&size, &y, 1, MPI_INT, sum, 0, WORLD);
    assert(rank || y == size * size);
    return finish();
}
