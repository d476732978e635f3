// Mutexes, and the other locks and the semaphores of POSIX.
#include "count/locks.h"
#include "count/system.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <semaphore.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved
// NOLINTBEGIN(bugprone-macro-parentheses)

static const struct timespec LONG_AGO;
#define AT_ONCE ((Deadline){.clock = CLOCK_REALTIME, .time = &LONG_AGO})

static int acquire_alone(void *lock, TryLock *try, Deadline deadline, const Frame *frame) {
    int result = lock_acquire(lock, try, deadline);
    if (!result)
        lock_begin_section(lock, self_place_of_call(frame));
    return result == ETIMEDOUT && deadline.time == &LONG_AGO ? EBUSY : result;
}

static int acquire_with_others(void *lock, TryLock *try, Deadline deadline, const Frame *frame) {
    (void)frame;
    int result = lock_acquire(lock, try, deadline);
    return result == ETIMEDOUT && deadline.time == &LONG_AGO ? EBUSY : result;
}

// `name` waits, and `trying` is its twin that does not.
#define LOCK(Type, name, trying, acquire)                                                          \
    static int try_for_##name(void *lock) {                                                        \
        return REAL(trying)(lock);                                                                 \
    }                                                                                              \
    REPLACES int name(Type *lock) {                                                                \
        return self_is_followed() ? acquire((void *)lock, try_for_##name, NO_DEADLINE, OWN_FRAME)  \
                                  : REAL(name)(lock);                                              \
    }                                                                                              \
    REPLACES int trying(Type *lock) {                                                              \
        return self_is_followed() ? acquire((void *)lock, try_for_##name, AT_ONCE, OWN_FRAME)      \
                                  : REAL(trying)(lock);                                            \
    }

#define UNLOCK(Type, name, woken)                                                                  \
    REPLACES int name(Type *lock) {                                                                \
        if (!self.seat)                                                                            \
            return REAL(name)(lock);                                                               \
        lock_end_section((const void *)lock);                                                      \
        int result = REAL(name)(lock);                                                             \
        lock_wake((const void *)lock, woken);                                                      \
        return result;                                                                             \
    }

LOCK(pthread_mutex_t, pthread_mutex_lock, pthread_mutex_trylock, acquire_alone)
UNLOCK(pthread_mutex_t, pthread_mutex_unlock, 1)
LOCK(pthread_spinlock_t, pthread_spin_lock, pthread_spin_trylock, acquire_alone)
UNLOCK(pthread_spinlock_t, pthread_spin_unlock, 1)
LOCK(pthread_rwlock_t, pthread_rwlock_wrlock, pthread_rwlock_trywrlock, acquire_alone)
LOCK(pthread_rwlock_t, pthread_rwlock_rdlock, pthread_rwlock_tryrdlock, acquire_with_others)
UNLOCK(pthread_rwlock_t, pthread_rwlock_unlock, UINT_MAX)

REPLACES int pthread_mutex_timedlock(pthread_mutex_t *lock, const struct timespec *time) {
    Deadline deadline = {.clock = CLOCK_REALTIME, .time = time};
    return self_is_followed() ? acquire_alone(lock, try_for_pthread_mutex_lock, deadline, OWN_FRAME)
                              : REAL(pthread_mutex_timedlock)(lock, time);
}

static int try_semaphore(void *semaphore) {
    if (REAL(sem_trywait)(semaphore) == 0)
        return 0;
    return errno == EAGAIN ? EBUSY : errno;
}

static int take_token(sem_t *semaphore, Deadline deadline) {
    deadline.ends_if_cancelled = deadline.time != &LONG_AGO;
    int saved = errno, result = lock_acquire(semaphore, try_semaphore, deadline);
    errno = !result ? saved : result == ETIMEDOUT && deadline.time == &LONG_AGO ? EAGAIN : result;
    return result ? -1 : 0;
}

REPLACES int sem_wait(sem_t *semaphore) {
    return self_is_followed() ? take_token(semaphore, NO_DEADLINE) : REAL(sem_wait)(semaphore);
}

REPLACES int sem_trywait(sem_t *semaphore) {
    return self_is_followed() ? take_token(semaphore, AT_ONCE) : REAL(sem_trywait)(semaphore);
}

REPLACES int sem_timedwait(sem_t *semaphore, const struct timespec *time) {
    return self_is_followed()
               ? take_token(semaphore, (Deadline){.clock = CLOCK_REALTIME, .time = time})
               : REAL(sem_timedwait)(semaphore, time);
}

REPLACES int sem_post(sem_t *semaphore) {
    if (self_is_followed())
        turn_take();
    int result = REAL(sem_post)(semaphore);
    waiters_wake(semaphore, 1, self_now());
    return result;
}

// NOLINTEND(bugprone-macro-parentheses)
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
