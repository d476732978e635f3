// Supplied to every program of the suite. tests/diagnosis/suite_programs.py explains their comments.
#include <assert.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

static int rank, size, left, right, x, y;

static inline void look_around(void) {
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    left = (rank + size - 1) % size;
    right = (rank + 1) % size;
}

static inline void start(void) {
    MPI_Init(NULL, NULL);
    look_around();
}

static inline int finish(void) {
    MPI_Finalize();
    if (rank == 0)
        puts("done");
    return 0;
}

static inline void pause_for(double seconds) {
    usleep((useconds_t)(seconds * 1e6));
}
