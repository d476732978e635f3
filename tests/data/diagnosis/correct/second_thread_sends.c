// ranks: 2
// expect: passed
#include "suite.h"

#include <pthread.h>

static void *send_late(void *unused) {
    pause_for(0.6);
    MPI_Send(&rank, 1, MPI_INT, right, 0, WORLD);
    return unused;
}

int main(void) {
    int level;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level);
    look_around();
    pthread_t thread;
    pthread_create(&thread, NULL, send_late, NULL);
    MPI_Recv(&y, 1, MPI_INT, left, 0, WORLD, IGNORE);
    pthread_join(thread, NULL);
    assert(y == left);
    return finish();
}
