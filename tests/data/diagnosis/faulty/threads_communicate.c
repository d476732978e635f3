// ranks: 2
// expect: runtime_error
// says: MPI_Bcast is told MPI_FLOAT, but pair points to double
// says: rank 0 broadcasts 1 MPI_FLOAT, but rank 1 expects 2
#include "suite.h"

#include <pthread.h>

static void *share(void *unused) {
    double pair[2] = {0};
    MPI_Bcast(pair, 1 + rank, MPI_FLOAT, 0, WORLD); // here
    return unused;
}

int main(void) {
    pthread_t thread;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &x);
    look_around();
    pthread_create(&thread, NULL, share, NULL);
    pthread_join(thread, NULL);
    return finish();
}
