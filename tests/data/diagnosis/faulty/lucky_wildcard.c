// ranks: 3
// expect: passed
// says: MPI_Recv from any rank could as well have taken the message of rank 2 that a later MPI_Recv needs
// also: slow
#include "suite.h"

int main(void) {
    start();
    while (rank == 2 && access("taken", F_OK) != 0)
        pause_for(0.01);
    if (rank > 0) {
        MPI_Send(&rank, 1, MPI_INT, 0, 0, WORLD);
        return finish();
    }
    MPI_Recv(&x, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, IGNORE); // here
    fclose(fopen("taken", "w"));
    MPI_Recv(&y, 1, MPI_INT, 2, 0, WORLD, IGNORE); // here
    return finish();
}
