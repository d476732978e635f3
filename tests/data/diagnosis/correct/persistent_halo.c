// ranks: 3
// expect: passed
// also: openmpi5
#include "suite.h"

int main(void) {
    start();
    static char out[8000], in[8000];
    MPI_Request requests[2];
    MPI_Recv_init(in, sizeof in, MPI_CHAR, MPI_ANY_SOURCE, 0, WORLD, &requests[0]);
    MPI_Send_init(out, sizeof out, MPI_CHAR, right, 0, WORLD, &requests[1]);
    for (int step = 0; step < 50; step++) {
        out[0] = (char)step;
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        assert(in[0] == step);
    }
    MPI_Wait(&requests[0], IGNORE);
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
    return finish();
}
