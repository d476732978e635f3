// ranks: 2
// expect: deadlock
// says: each wait for the other to receive first
#include "suite.h"

int main(void) {
    start();
    static char data[5000];
    MPI_Send(data, sizeof data, MPI_CHAR, right, 0, WORLD); // here
    MPI_Recv(data, sizeof data, MPI_CHAR, right, 0, WORLD, IGNORE);
    return finish();
}
