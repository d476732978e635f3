// What the CUDA emulator tells the counting runtime, libpargrade-count.so.
//
// Code that is compiled with -fsanitize-coverage=trace-pc is counted, and no other. Work is in
// machine instructions. A `place` is a return address in the executable, as
// __builtin_return_address(0) gives it in a function that the program calls; NULL is the place from
// which the student's code has called the caller. All calls may be made until the process ends.
#ifndef INSIDE_COUNT_H
#define INSIDE_COUNT_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

// Starts as {0}.
typedef struct {
    uint64_t work;     // of all counted code, whoever wrote it
    const void *place; // in the student's code, sampled by work; NULL while none of it has run
    void (*follow)(const void *place, uint64_t work); // unless NULL, called for each basic block
} CountTally;

// From now on the calling thread's work goes to `tally`, or with NULL to the thread itself again.
// Gives the tally that it replaces, which is up to date only now; that may be the same one. Cheap
// enough for every switch between fibers.
CountTally *pargrade_count_into(CountTally *tally);

// Whether the student's code is on the calling thread's stack, outside any tally.
bool pargrade_count_in_students_code(void);

typedef struct {
    uint64_t work, chain, useful, copying;
    const void *place; // where the chain is spent
} CountLaunch;

// Adds a kernel or a library call to the GPU's figures, and its chain to the calling thread's.
void pargrade_count_launch(const CountLaunch *launch);
// Bytes that went to another rank. They count only in the student's code.
void pargrade_count_sent(uint64_t bytes);

// The length of the longest chain that ends here, and where it ends. It means the same in every
// rank, so it may be put into shared memory. {0} is the start of the run.
typedef struct {
    uint64_t time, gpu_time;
    uint32_t worker;
} CountStamp;

CountStamp pargrade_count_now(void);
// Around a wait for another rank or thread: the chain goes on from `cause`, if that is later.
void pargrade_count_wait(void);
void pargrade_count_resume(CountStamp cause);

// `weight` is the thousandths of the run's time that could be saved. Of one kind at one place, the
// heaviest is kept. The text is cut after 399 bytes.
void pargrade_count_advise(const char *kind, const char *text, unsigned weight, const void *place);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
