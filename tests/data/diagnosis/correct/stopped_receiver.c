// ranks: 2
// expect: passed
// also: openmpi5
#include "suite.h"

#include <signal.h>

// Rank 1 is stopped inside a call, while rank 0 sends more than the library can buffer.
int main(void) {
    start();
    static char data[2000];
    int process = getpid();
    MPI_Bcast(&process, 1, MPI_INT, 1, WORLD);
    if (rank == 0) {
        pause_for(0.1);
        kill(process, SIGSTOP);
        if (fork() == 0) {
            pause_for(1);
            kill(process, SIGCONT);
            _exit(0);
        }
        for (int i = 0; i < 2000; i++)
            MPI_Send(data, sizeof data, MPI_CHAR, 1, 0, WORLD);
    }
    MPI_Barrier(WORLD);
    for (int i = 0; rank == 1 && i < 2000; i++)
        MPI_Recv(data, sizeof data, MPI_CHAR, 0, 0, WORLD, IGNORE);
    return finish();
}
