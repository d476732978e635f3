// ranks: 2
// expect: passed
#include "suite.h"

static void throw_code(MPI_Comm *, int *code, ...) {
    throw *code;
}

int main(void) {
    start();
    MPI_Errhandler handler;
    MPI_Comm_create_errhandler(throw_code, &handler);
    MPI_Comm_set_errhandler(WORLD, handler);
    try {
        MPI_Recv(&x, -1, MPI_INT, left, 0, WORLD, IGNORE);
    } catch (int) {
        x = 1;
    }
    MPI::COMM_WORLD.Allreduce(&x, &y, 1, MPI::INT, MPI::SUM);
    assert(y == size);
    return finish();
}
