#include "witness/witness.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

enum { STACK_SIZE = 128 * 1024 };

typedef struct {
    void *(*function)(void *);
    void *argument;
} ThreadStart;

static bool started;
static pthread_key_t stack_key;

static void drop_stack(void *memory) {
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    munmap(memory, STACK_SIZE);
}

static void give_stack(void) {
    void *memory = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        return;
    sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = STACK_SIZE}, NULL);
    pthread_setspecific(stack_key, memory);
}

void stacks_start(void) {
    // ASan gives each thread such a stack itself, and unmaps whichever it finds at the end.
    started = !dlsym(RTLD_DEFAULT, "__asan_init") && !pthread_key_create(&stack_key, drop_stack);
    if (started)
        give_stack();
}

static void *start_thread(void *argument) {
    ThreadStart start = *(ThreadStart *)argument;
    free(argument);
    give_stack();
    return start.function(start.argument);
}

// A program that is refused a thread mostly ends at once. This gives the watchdog, which looks at
// least four times a second, the time to count its threads.
static int after_pause(int failure) {
    if (failure == EAGAIN)
        nanosleep(&(struct timespec){.tv_nsec = 600000000}, NULL);
    return failure;
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's are reserved
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *),
                   void *argument) {
    __typeof__(pthread_create) *create = dlsym(RTLD_NEXT, "pthread_create");
    if (!started)
        return after_pause(create(thread, attributes, function, argument));
    ThreadStart *start = malloc(sizeof *start);
    if (!start)
        return EAGAIN;
    *start = (ThreadStart){function, argument};
    int failure = create(thread, attributes, start_thread, start);
    if (failure)
        free(start);
    return after_pause(failure);
}
