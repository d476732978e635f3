// ranks: 2
// expect: passed
// also: openmpi5
#include "suite.h"

#include <pthread.h>

static void *exchange(void *argument) {
    int tag = (int)(long)argument, got;
    for (int i = 0; i < 100; i++) {
        MPI_Request requests[2];
        MPI_Irecv(&got, 1, MPI_INT, MPI_ANY_SOURCE, tag, WORLD, &requests[0]);
        MPI_Isend(&i, 1, MPI_INT, right, tag, WORLD, &requests[1]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        assert(got == i);
    }
    return NULL;
}

int main(void) {
    int level;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level);
    look_around();
    pthread_t threads[10];
    for (long i = 0; i < 10; i++)
        pthread_create(&threads[i], NULL, exchange, (void *)i);
    for (int i = 0; i < 10; i++)
        pthread_join(threads[i], NULL);
    return finish();
}
