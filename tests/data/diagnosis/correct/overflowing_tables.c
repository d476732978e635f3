// ranks: 2
// expect: passed
#include "suite.h"

int main(void) {
    start();
    enum { COUNT = 9000 };
    static MPI_Request requests[COUNT];
    static int cells[COUNT];
    for (int i = 0; i < COUNT; i++)
        if (rank == 0)
            MPI_Isend(&size, 1, MPI_INT, 1, i, WORLD, &requests[i]);
        else
            MPI_Irecv(&cells[i], 1, MPI_INT, 0, i, WORLD, &requests[i]);
    MPI_Waitall(COUNT, requests, MPI_STATUSES_IGNORE);
    assert(rank == 0 || cells[COUNT - 1] == size);
    return finish();
}
