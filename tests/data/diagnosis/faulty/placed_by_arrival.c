// ranks: 3
// expect: wrong_answer
// says: this may be why: .* put rank 2's data before rank 1's
// also: slow
#include "suite.h"

int main(void) {
    start();
    int all[3] = {0, 1, 2};
    if (rank == 1)
        MPI_Recv(&x, 1, MPI_INT, 2, 1, WORLD, IGNORE);
    if (rank > 0)
        MPI_Ssend(&rank, 1, MPI_INT, 0, 0, WORLD);
    if (rank == 2)
        MPI_Send(&x, 1, MPI_INT, 1, 1, WORLD);
    for (int i = 1; rank == 0 && i < size; i++)
        MPI_Recv(&all[i], 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, IGNORE); // here
    if (all[1] != 1)
        return MPI_Finalize();
    return finish();
}
