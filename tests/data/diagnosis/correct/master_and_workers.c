// ranks: 4
// expect: passed
// test: repeat: 3
#include "suite.h"

int main(void) {
    start();
    MPI_Status status;
    for (int job = 20; rank == 0 && job > 1 - size; job--) {
        MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
        MPI_Recv(&x, 1, MPI_INT, status.MPI_SOURCE, status.MPI_TAG, WORLD, IGNORE);
        MPI_Send(&job, 1, MPI_INT, status.MPI_SOURCE, 0, WORLD);
    }
    for (int job = 1; rank > 0 && job > 0;) {
        MPI_Send(&job, 1, MPI_INT, 0, job, WORLD);
        MPI_Recv(&job, 1, MPI_INT, 0, 0, WORLD, IGNORE);
    }
    return finish();
}
