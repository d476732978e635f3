// ranks: 2
// expect: deadlock
// says: each wait for the other to send first
#include "suite.h"

int main(void) {
    start();
    MPI::Comm *volatile comm = &MPI::COMM_WORLD;
    if (rank == 0)
        MPI::COMM_WORLD.Recv(&x, 1, MPI::INT, 1, 0); // here
    else
        comm->Recv(&x, 1, MPI::INT, 0, 0); // here
    return finish();
}
