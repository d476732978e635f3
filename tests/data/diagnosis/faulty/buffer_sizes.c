// ranks: 2
// expect: runtime_error
// says: MPI_Gather writes 24 bytes \(2 ranks x 3 MPI_INT\), but the buffer \(all\) has room for at most 12
// says: MPI_Send reads 24 bytes \(6 MPI_INT\), but the buffer \(row\) has room for at most 20
// says: MPI_Bcast reads 16 bytes \(4 MPI_INT\), but the buffer \(mine\) has room for at most 12
#include "suite.h"

static int table[5];

// The compiler does not see these buffers' sizes.
__attribute__((noipa)) static void gather(const int *mine, int *all) {
    MPI_Gather(mine, 3, MPI_INT, all, 3, MPI_INT, 0, WORLD); // here
}

__attribute__((noipa)) static void pass_on(const int *row) {
    MPI_Send(row, 6, MPI_INT, 1, 0, WORLD); // here
}

int main(void) {
    start();
    int mine[3] = {0}, room[6];
    gather(mine, malloc(sizeof mine));
    if (rank == 0)
        pass_on(table);
    else
        MPI_Recv(room, 6, MPI_INT, 0, 0, WORLD, IGNORE);
    MPI_Bcast(mine, 4, MPI_INT, 0, MPI_COMM_SELF); // here
    return finish();
}
