// ranks: 2
// expect: passed
// also: openmpi5
#include "suite.h"

#include <signal.h>
#include <sys/mman.h>

int main(void) {
    start();
    int *shared = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0), ends[2];
    char bytes[4];
    MPI_Request requests[2];
    signal(SIGCHLD, exit);
    assert(pipe(ends) == 0);
    MPI_Irecv(&x, 1, MPI_INT, left, 0, WORLD, &requests[0]);
    ++*shared;
    MPI_Isend(&y, 1, MPI_INT, right, 0, WORLD, &requests[1]);
    *(volatile int *)&y = 0;
    assert(write(ends[1], "a", 1) == 1);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    assert(*shared == 1 && read(ends[0], bytes, sizeof bytes) == 1);
    return finish();
}
