#include "gpu/observer.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local int library_depth;
static atomic_bool has_threads;
static pid_t observed;

void observer_lock(void) {
    pthread_mutex_lock(&lock);
}

void observer_unlock(void) {
    pthread_mutex_unlock(&lock);
}

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void library_enter(void) {
    library_depth++;
}

void library_leave(void) {
    library_depth--;
}

bool program_has_threads(void) {
    return has_threads;
}

// With a second thread, a program that seems stuck may yet make the call that the others await.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's are reserved
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *),
                   void *argument) {
    __typeof__(pthread_create) *create = dlsym(RTLD_NEXT, "pthread_create");
    if (!library_depth && syscall(SYS_gettid) == getpid())
        has_threads = true;
    return create(thread, attributes, function, argument);
}

// The MPI probe takes the MPI_ names and calls these.
int PMPI_Init(int *count, char ***words);
int PMPI_Init_thread(int *count, char ***words, int wanted, int *given);
int PMPI_Finalize(void);

int PMPI_Init(int *count, char ***words) {
    library_enter();
    int status = REAL(PMPI_Init, int *, char ***)(count, words);
    library_leave();
    return status;
}

int PMPI_Init_thread(int *count, char ***words, int wanted, int *given) {
    library_enter();
    int status = REAL(PMPI_Init_thread, int *, char ***, int, int *)(count, words, wanted, given);
    library_leave();
    return status;
}

int PMPI_Finalize(void) {
    board_set_stage(has_threads ? PROCESS_PAST_MPI : PROCESS_IN_MPI_FINALIZE);
    int status = REAL(PMPI_Finalize, void)();
    board_set_stage(PROCESS_PAST_MPI);
    return status;
}

// The driver is loaded, yet the runtime is not: the program holds a copy of its own.
static bool has_static_runtime(void) {
    return !dlsym(RTLD_NEXT, "cudaMalloc") && dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
}

// What kernels print is lost if the program never waits for them, and must stay so.
static void drain_unheard(void) {
    fflush(stdout);
    int output = dup(STDOUT_FILENO), nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (output >= 0 && nowhere >= 0 && dup2(nowhere, STDOUT_FILENO) >= 0) {
        work_drain();
        fflush(stdout);
        dup2(output, STDOUT_FILENO);
    }
    if (output >= 0)
        close(output);
    if (nowhere >= 0)
        close(nowhere);
}

static void finish(void) {
    static atomic_bool done;
    if (getpid() != observed || atomic_exchange(&done, true))
        return;
    clock_enter();
    drain_unheard();
    clock_report();
}

void finish_at_exit(void) {
    atexit(finish);
}

// After the program's own destructors, which may still call NCCL.
static void end_observing(void) {
    finish();
    if (getpid() != observed)
        return;
    board_set_stage(PROCESS_ENDED);
    if (has_static_runtime())
        report("unobserved", NULL,
               "it is linked with the static CUDA runtime; use -cudart shared, or in CMake set "
               "CMAKE_CUDA_RUNTIME_LIBRARY to Shared");
}

// compute-sanitizer and the tools that the program starts inherit the preload.
__attribute__((constructor)) static void start_observing(void) {
    const char *path = (const char *)getauxval(AT_EXECFN); // NOLINT(performance-no-int-to-ptr)
    if (!path || !strstr(path, "/lent/program/"))
        return;
    observed = getpid();
    queues_limit();
    clock_start();
    atexit(end_observing);
}
