// The kernel and the libraries, past the functions that this library puts in their place.
#ifndef INSIDE_COUNT_SYSTEM_H
#define INSIDE_COUNT_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Defines a function that the program calls instead of a library's.
#define REPLACES __attribute__((visibility("default")))

// The library's own function.
#define REAL(name)                                                                                 \
    (__extension__({                                                                               \
        static void *found;                                                                        \
        (__typeof__(name) *)(found ? found : (found = system_function(#name)));                    \
    }))

void *system_function(const char *name);
// Zeroed. Ends the process if there is none.
void *system_memory(size_t size);
int system_open_in_probe(const char *name, int flags);

void system_yield(void);
// Sleeps while `word` is `value`, for some milliseconds at most. False if the time ran out.
bool system_sleep_on(_Atomic uint32_t *word, uint32_t value);
void system_wake_all(_Atomic uint32_t *word);
int32_t system_task(void);
double system_seconds(void);

typedef struct {
    bool is_runnable;
    double cpu_seconds;
} TaskState;

TaskState system_task_state(int32_t process, int32_t task);

#endif
