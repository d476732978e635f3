// ranks: 1
// expect: passed
// says: MPI_Bcast is called by another thread than the one that started MPI
// also: slow
#include "suite.h"

#include <pthread.h>

static void *share(void *unused) {
    double pair[2] = {0};
    MPI_Bcast(pair, 2, MPI_DOUBLE, 0, WORLD); // here
    return unused;
}

int main(void) {
    pthread_t thread;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &x);
    look_around();
    pthread_create(&thread, NULL, share, NULL);
    pthread_join(thread, NULL);
    return finish();
}
