// ranks: 2
// expect: passed
#include "suite.h"

int main(void) {
    start();
    MPI::COMM_WORLD.Set_errhandler(MPI::ERRORS_THROW_EXCEPTIONS);
    try {
        MPI::COMM_WORLD.Recv(&x, -1, MPI::INT, left, 0);
    } catch (MPI::Exception &) {
        x = 1;
    }
    MPI::COMM_WORLD.Allreduce(&x, &y, 1, MPI::INT, MPI::SUM);
    assert(y == size);
    return finish();
}
