// The functions of libgomp that the compiler calls, and that this library stands in front of.
// Those that come in families are declared where they are defined.
#ifndef INSIDE_COUNT_GOMP_H
#define INSIDE_COUNT_GOMP_H

#include "count/system.h"

typedef void Outlined(void *data);
typedef void CopyData(void *to, void *from);

#define UNPACK(...) __VA_ARGS__

// Declares a function, and begins its definition.
#define GOMP(Result, name, parameters)                                                             \
    REPLACES Result name parameters;                                                               \
    Result name parameters

int omp_get_num_threads(void);
int omp_get_thread_num(void);
int omp_in_final(void);
void omp_get_schedule(unsigned *kind, int *chunk);

// The kinds of schedule, as omp_get_schedule gives them and as GOMP_loop_start takes them.
enum { SCHEDULE_RUNTIME, SCHEDULE_STATIC, SCHEDULE_DYNAMIC, SCHEDULE_GUIDED, SCHEDULE_AUTO };
enum { SCHEDULE_KIND = 0xff };

// The children of the task that a thread is running, and its taskgroup.
typedef struct {
    struct Family *children, *group;
    uint64_t awaited_work; // of the descendants that it has waited for
} Kin;

extern __thread Kin kin;

// The task has ended.
void kin_forget_children(void);

#endif
