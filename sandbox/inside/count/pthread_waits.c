// Condition variables, barriers, futexes and sleep.
#include "count/system.h"
#include "count/waits.h"

#include "common/frames.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved

// Where glibc keeps a condition variable's attributes, since 2.25.
enum { CONDITION_IS_SHARED = 1, CONDITION_IS_MONOTONIC = 2 };
// And the number of a barrier's threads, since 2.23.
enum { BARRIER_COUNT_WORD = 2, BARRIER_SHARED_WORD = 3 };

enum { YIELDING_WORK = 24 };

// A worker keeps its key through this much sleep in all, in seconds, and the others wait for it.
static const double SLEEP_IN_PLACE = 0.05;

typedef struct {
    Waiter waiter;
    pthread_mutex_t *mutex;
    bool is_woken;
} ConditionWait;

static bool is_followed(const pthread_cond_t *condition) {
    return self_is_followed() && !(condition->__data.__wrefs & CONDITION_IS_SHARED);
}

static void end_condition_wait(void *context) {
    ConditionWait *wait = context;
    wait->is_woken = waiter_leave(&wait->waiter);
    pthread_mutex_lock(wait->mutex);
}

// The real one would not wake the same thread in every run.
static int await_signal(pthread_cond_t *condition, pthread_mutex_t *mutex, Deadline deadline) {
    ConditionWait wait = {.mutex = mutex};
    turn_take();
    waiter_join(&wait.waiter, condition);
    pthread_mutex_unlock(mutex);
    waiter_block(&wait.waiter, deadline.time ? KEY_AWAY : KEY_BLOCKED);
    pthread_cleanup_push(end_condition_wait, &wait);
    while (!deadline_has_passed(deadline) && !waiter_nap(&wait.waiter))
        pthread_testcancel();
    pthread_cleanup_pop(true);
    return wait.is_woken ? 0 : ETIMEDOUT;
}

REPLACES int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex) {
    return is_followed(condition) ? await_signal(condition, mutex, NO_DEADLINE)
                                  : REAL(pthread_cond_wait)(condition, mutex);
}

REPLACES int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                    const struct timespec *time) {
    bool is_monotonic = condition->__data.__wrefs & CONDITION_IS_MONOTONIC;
    Deadline deadline = {.clock = is_monotonic ? CLOCK_MONOTONIC : CLOCK_REALTIME, .time = time};
    return is_followed(condition) ? await_signal(condition, mutex, deadline)
                                  : REAL(pthread_cond_timedwait)(condition, mutex, time);
}

REPLACES int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                                    clockid_t clock, const struct timespec *time) {
    return is_followed(condition)
               ? await_signal(condition, mutex, (Deadline){.clock = clock, .time = time})
               : REAL(pthread_cond_clockwait)(condition, mutex, clock, time);
}

static void wake_in_turn(const void *address, unsigned count) {
    if (self_is_followed())
        turn_take();
    waiters_wake(address, count, self_now());
}

REPLACES int pthread_cond_signal(pthread_cond_t *condition) {
    wake_in_turn(condition, 1);
    return REAL(pthread_cond_signal)(condition);
}

REPLACES int pthread_cond_broadcast(pthread_cond_t *condition) {
    wake_in_turn(condition, UINT_MAX);
    return REAL(pthread_cond_broadcast)(condition);
}

// They arrive in turn, so the last has the latest clock.
REPLACES int pthread_barrier_wait(pthread_barrier_t *barrier) {
    const unsigned *words = (const unsigned *)barrier;
    if (!self_is_followed() || self.piece || words[BARRIER_SHARED_WORD])
        return REAL(pthread_barrier_wait)(barrier);
    turn_take_anew();
    bool is_last = waiters_at(barrier) + 1 >= words[BARRIER_COUNT_WORD];
    Waiter waiter;
    waiter_join(&waiter, barrier);
    if (is_last)
        waiters_wake(barrier, UINT_MAX, self_now());
    waiter_block(&waiter, KEY_BLOCKED);
    int result = REAL(pthread_barrier_wait)(barrier);
    if (!waiter_leave(&waiter) || !board_is_followed())
        return result;
    return is_last ? PTHREAD_BARRIER_SERIAL_THREAD : 0;
}

// The others must not wait for a thread that waits for them.
REPLACES int pthread_once(pthread_once_t *once, void (*function)(void)) {
    if (self_is_followed() && *once & 1 && !self.piece)
        turn_leave(KEY_AWAY);
    return REAL(pthread_once)(once, function);
}

typedef struct {
    long at[6];
} Arguments;

static long call_kernel(long number, const Arguments *arguments) {
    const long *at = arguments->at;
    return REAL(syscall)(number, at[0], at[1], at[2], at[3], at[4], at[5]);
}

static long wait_at_futex(const void *word, const Arguments *arguments) {
    Waiter waiter;
    turn_take();
    waiter_join(&waiter, word);
    if (*(const _Atomic uint32_t *)word == (uint32_t)arguments->at[2])
        waiter_block(&waiter, KEY_AWAY);
    long result = call_kernel(SYS_futex, arguments);
    int cause = errno;
    waiter_leave(&waiter);
    errno = cause;
    return result;
}

// Futures, latches and their kin in C++ use futexes. It does no harm to wake too many of those.
REPLACES long syscall(long number, ...) {
    Arguments arguments;
    va_list list;
    va_start(list, number);
    for (size_t i = 0; i < sizeof arguments.at / sizeof *arguments.at; i++)
        arguments.at[i] = va_arg(list, long);
    va_end(list);
    if (number != SYS_futex || !self_is_followed())
        return call_kernel(number, &arguments);
    const void *word = (const void *)arguments.at[0]; // NOLINT(performance-no-int-to-ptr)
    int operation = (int)arguments.at[1] & FUTEX_CMD_MASK;
    if (operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET)
        return wait_at_futex(word, &arguments);
    if (operation == FUTEX_WAKE) {
        wake_in_turn(word, UINT_MAX);
        arguments.at[2] = INT_MAX;
    }
    return call_kernel(number, &arguments);
}

// Open MPI yields while it waits in a call that is not followed, such as one on a file.
REPLACES int sched_yield(void) {
    bool is_programs = frames_in_executable(__builtin_return_address(0));
    if (self_is_followed() && !self.piece && !is_programs)
        turn_leave(KEY_AWAY);
    else if (self_is_followed() && !self.piece && !self.polls_mpi) {
        if (turn_spin(YIELDING_WORK))
            return 0;
        turn_note_spin();
        self.budget = self.granted = QUANTUM;
    }
    system_yield();
    return 0;
}

static void before_sleep(double seconds) {
    static __thread double slept;
    static __thread uint64_t work_at_last_sleep;
    if (!self_is_followed() || self.piece)
        return;
    self.has_slept = self.polls_mpi && self_has_only_polled(LITTLE_WORK);
    if (self.has_slept)
        return;
    turn_pass();
    uint64_t work = log_of(self.seat)->work - work_at_last_sleep;
    work_at_last_sleep += work;
    slept += seconds;
    if (slept > SLEEP_IN_PLACE) {
        turn_leave(KEY_AWAY);
        self.seat->is_excused = work >= LITTLE_WORK;
    }
}

REPLACES int nanosleep(const struct timespec *length, struct timespec *left) {
    before_sleep((double)length->tv_sec + 1e-9 * (double)length->tv_nsec);
    return REAL(nanosleep)(length, left);
}

REPLACES int usleep(useconds_t length) {
    before_sleep(1e-6 * length);
    return REAL(usleep)(length);
}

REPLACES unsigned sleep(unsigned seconds) {
    before_sleep(seconds);
    return REAL(sleep)(seconds);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
