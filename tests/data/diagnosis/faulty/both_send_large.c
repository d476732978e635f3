// ranks: 2
// expect: deadlock
// says: each wait for the other to receive first; a send may wait
// also: openmpi5
#include "suite.h"

int main(void) {
    start();
    static char data[1 << 20];
    MPI_Send(data, sizeof data, MPI_CHAR, right, 0, WORLD); // here
    MPI_Recv(data, sizeof data, MPI_CHAR, right, 0, WORLD, IGNORE);
    return finish();
}
