// OpenMP's locks and critical sections.
#include "count/gomp.h"
#include "count/locks.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

static void acquire(void *lock, TryLock *try, const Frame *frame) {
    lock_acquire(lock, try, NO_DEADLINE);
    lock_begin_section(lock, self_place_of_call(frame));
}

static int try_mutex(void *mutex) {
    return REAL(pthread_mutex_trylock)(mutex);
}

// libgomp has no way to try a critical section, so these are mutexes.
static void enter(pthread_mutex_t *mutex, const Frame *frame) {
    if (self_is_followed())
        acquire(mutex, try_mutex, frame);
    else
        REAL(pthread_mutex_lock)(mutex);
}

static pthread_mutex_t unnamed = PTHREAD_MUTEX_INITIALIZER, atomic = PTHREAD_MUTEX_INITIALIZER;

GOMP(void, GOMP_critical_start, (void)) {
    enter(&unnamed, OWN_FRAME);
}

GOMP(void, GOMP_critical_end, (void)) {
    pthread_mutex_unlock(&unnamed);
}

GOMP(void, GOMP_atomic_start, (void)) {
    enter(&atomic, OWN_FRAME);
}

GOMP(void, GOMP_atomic_end, (void)) {
    pthread_mutex_unlock(&atomic);
}

GOMP(void, GOMP_critical_name_start, (pthread_mutex_t * _Atomic *name)) {
    if (!*name) {
        pthread_mutex_t *none = NULL, *made = system_memory(sizeof(pthread_mutex_t));
        pthread_mutex_init(made, NULL);
        if (!atomic_compare_exchange_strong(name, &none, made))
            free(made);
    }
    enter(*name, OWN_FRAME);
}

GOMP(void, GOMP_critical_name_end, (pthread_mutex_t * _Atomic *name)) {
    pthread_mutex_unlock(*name);
}

#define OMP_LOCK(kind)                                                                             \
    GOMP(int, omp_test_##kind, (void *lock)) {                                                     \
        if (!self_is_followed())                                                                   \
            return REAL(omp_test_##kind)(lock);                                                    \
        turn_take();                                                                               \
        int depth = REAL(omp_test_##kind)(lock);                                                   \
        if (depth)                                                                                 \
            lock_begin_section(lock, self_place_of_call(OWN_FRAME));                               \
        return depth;                                                                              \
    }                                                                                              \
    static int try_##kind(void *lock) {                                                            \
        return REAL(omp_test_##kind)(lock) ? 0 : EBUSY;                                            \
    }                                                                                              \
    GOMP(void, omp_set_##kind, (void *lock)) {                                                     \
        if (self_is_followed())                                                                    \
            acquire(lock, try_##kind, OWN_FRAME);                                                  \
        else                                                                                       \
            REAL(omp_set_##kind)(lock);                                                            \
    }                                                                                              \
    GOMP(void, omp_unset_##kind, (void *lock)) {                                                   \
        lock_end_section(lock);                                                                    \
        REAL(omp_unset_##kind)(lock);                                                              \
        lock_wake(lock, 1);                                                                        \
    }

OMP_LOCK(lock)
OMP_LOCK(nest_lock)
