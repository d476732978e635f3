// What the generated wrappers tell the observer about a call of the CUDA runtime or of NCCL.
#ifndef GPU_CALL_H
#define GPU_CALL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

enum { FUNCTION_NAME_MAX = 80, COPY_TO_HOST = 2 };

typedef enum {
    ROLE_PLAIN,
    ROLE_READS_ERROR,
    ROLE_CONFIGURES_LAUNCH,
    ROLE_TAKES_CONFIGURATION,
    ROLE_LAUNCHES,
    ROLE_LAUNCHES_UNSEEN, // on a stream that is not among its arguments
    ROLE_LAUNCHES_GRAPH,
    ROLE_ADDS_KERNEL_TO_GRAPH,
    ROLE_SYNCHRONIZES_DEVICE,
    ROLE_SYNCHRONIZES_STREAM,
    ROLE_FREES,
    ROLE_COPIES,
    ROLE_COPIES_ASYNC,
    ROLE_RESETS,
    ROLE_COUNTS_DEVICES,
    ROLE_GETS_DEVICE,
    ROLE_SETS_DEVICE,
    ROLE_NAMES_DEVICE,
    ROLE_JOINS,
    ROLE_JOINS_ALL,
    ROLE_LEAVES,
    ROLE_ABORTS,
    ROLE_STARTS_GROUP,
    ROLE_ENDS_GROUP,
    ROLE_COLLECTIVE,
    ROLE_SENDS,
    ROLE_RECEIVES,
} Role;

typedef struct {
    const char *symbol;
    void *_Atomic real;           // set last: with it, the rest is valid
    char name[FUNCTION_NAME_MAX]; // as a program spells it
    Role role;
    bool is_nccl, per_thread_stream;
    unsigned reported_without_site;
} Function;

typedef struct {
    Function *function;
    // The first argument of each type; 0 where there is none.
    void *stream, *communicator, *new_communicators;
    const void *unique_id;
    size_t size;
    int direction;
    int *answer;
    int *numbers[2];           // the wrapper's own copies, which may be changed
    const unsigned *shapes[2]; // the grid and the block

    struct Site *site; // NULL if a library made the call, which is then none of our business
    int device;        // as the program named it
} Call;

// Returns the real function.
void *call_begin(Call *call, const void *caller);
void call_end(Call *call, int status);

#pragma GCC visibility pop

#endif
