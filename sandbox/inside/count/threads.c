#include "count/threads.h"

#include "count/system.h"
#include "count/waits.h"

#include <pthread.h>
#include <stdlib.h>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved

// Kept until the thread is joined. Of several with one name, the latest comes first.
typedef struct Thread {
    struct Thread *next;
    pthread_t name;
    void *(*function)(void *);
    void *argument;
    Seat *seat;
    uint32_t place;
    CountStamp end;
    _Atomic bool has_ended;
} Thread;

static CountGuard guard;
static Thread *threads;
static pthread_key_t ending;

static Thread *take_out(pthread_t name) {
    pargrade_count_lock(&guard);
    Thread **link = &threads;
    while (*link && !pthread_equal((*link)->name, name))
        link = &(*link)->next;
    Thread *thread = *link;
    if (thread)
        *link = thread->next;
    pargrade_count_unlock(&guard);
    return thread;
}

static void enlist(Thread *thread, pthread_t name) {
    pargrade_count_lock(&guard);
    thread->name = name;
    thread->next = threads;
    threads = thread;
    pargrade_count_unlock(&guard);
}

// In turn, so that the same threads get the same seats in every run.
static void end_thread(void *record) {
    Thread *thread = record;
    Seat *seat = self.seat;
    if (!seat)
        return;
    seat->is_excused = false; // it wants no work
    turn_take_anew();
    thread->end = self_now();
    thread->has_ended = true;
    waiters_wake(thread, 1, thread->end);
    self_sit(NULL);
    seat_vacate(seat);
}

void threads_start(void) {
    static Thread first;
    pthread_key_create(&ending, end_thread);
    pthread_setspecific(ending, &first);
}

static void *run_thread(void *record) {
    Thread *thread = record;
    self_sit(thread->seat);
    pthread_setspecific(ending, thread);
    self_act_for(OWN_FRAME, thread->place);
    void *result = thread->function(thread->argument);
    self_log_work();
    return result;
}

REPLACES int pthread_create(pthread_t *name, const pthread_attr_t *attributes,
                            void *(*function)(void *), void *argument) {
    if (!self_is_followed())
        return REAL(pthread_create)(name, attributes, function, argument);
    turn_take();
    Seat *seat = board_take_seat(self_now(), larger(self.key + 1, self_now().time));
    if (!seat)
        return REAL(pthread_create)(name, attributes, function, argument);
    self_resume((CountStamp){0});
    Thread *thread = system_memory(sizeof *thread);
    *thread = (Thread){
        .function = function, .argument = argument, .seat = seat, .place = self_place_on_stack()};
    int failure = REAL(pthread_create)(name, attributes, run_thread, thread);
    if (failure) {
        seat_vacate(seat);
        free(thread);
        return failure;
    }
    enlist(thread, *name);
    return 0;
}

static void await_end(const Thread *thread) {
    Waiter waiter;
    waiter_join(&waiter, thread);
    if (!thread->has_ended) {
        waiter_block(&waiter, KEY_BLOCKED);
        while (!waiter_nap(&waiter))
            continue;
    }
    waiter_leave(&waiter);
}

REPLACES int pthread_join(pthread_t name, void **result) {
    Thread *thread =
        self_is_followed() && !pthread_equal(name, pthread_self()) ? take_out(name) : NULL;
    if (!thread)
        return REAL(pthread_join)(name, result);
    await_end(thread);
    turn_return(thread->end, 0);
    int failure = REAL(pthread_join)(name, result);
    if (!failure)
        free(thread);
    return failure;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
