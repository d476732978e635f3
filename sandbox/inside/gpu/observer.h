// The parts of the observer, which is preloaded into a program that runs on a real GPU.
// It needs no CUDA header: handles are pointers, and statuses are numbers that never change.
#ifndef GPU_OBSERVER_H
#define GPU_OBSERVER_H

#include "common/events.h"
#include "gpu/call.h"

#include <dlfcn.h>

#pragma GCC visibility push(hidden)

#define KERNEL_LAUNCH "<<<>>>"
// One of the runtime's functions that return a status, past our own wrapper.
#define REAL(name, ...) ((int (*)(__VA_ARGS__))dlsym(RTLD_NEXT, #name))

// functions.c
void *function_resolve(Function *function);

// process.c: one lock guards all of the observer's state. It is never held during a CUDA call.
void observer_lock(void);
void observer_unlock(void);
double seconds_now(void);
// Threads that start between these two belong to a library.
void library_enter(void);
void library_leave(void);
bool program_has_threads(void);
// Exit handlers run last to first, so this is called again once the runtime has set up its own.
void finish_at_exit(void);

// sites.c
typedef struct Site {
    Frames frames;
    const Function *function;
    unsigned reported;
    bool warned;
} Site;

// Never NULL. When the table is full, the site has no frames.
Site *site_here(const Function *function);
// Writes a "call" event, the first time.
void site_report(Site *site, Function *function, const char *name);
// `site` may be NULL.
void report(const char *kind, const Site *site, const char *text);

// errors.c
void error_in_call(const Call *call, int status);
void error_in_launch(const Call *call, int status);
// Reports the status and returns true if it means that work on the GPU has failed.
bool error_is_fault(int status, const Site *noticed_at);

// work.c: what the program has put on streams, and how far the GPU has got with it.
typedef struct {
    const struct Member *member; // NULL for a kernel
    Role role;
    int peer;
    uint32_t number; // among the member's collectives, or its messages to or from the peer
} Operation;

typedef struct {
    uint64_t serial;
    Site *site;
    void *stream;
    int device;
    bool marked, blocks_default_stream;
    Operation operation;
} Work;

enum { WORK_REMEMBERED = 2048 };

typedef bool WorkFilter(const Work *work, const void *context);

int current_device(void);
bool stream_is_capturing(void *stream);
uint64_t work_next_serial(void);
void work_add(Site *site, void *stream, const Operation *operation);
// Asks to be told when each piece of work from this serial on has finished.
void work_mark_from(uint64_t serial);
void work_settle_stream(void *stream);
void work_settle_device(void);
// The oldest unfinished work that the filter (or NULL) accepts.
bool work_find_unfinished(Work *out, WorkFilter *filter, const void *context);
// Gives unfinished kernels a moment to end or to fault.
void work_drain(void);

// marks.c: how we learn that a piece of work has finished.
// Before the current device is given work: later, it might have to wait for a kernel.
void marks_prepare(void);
void marks_forget_device(void);
// False if the mark could not be put on the work's stream.
bool marks_add(const Work *work);
void marks_set_finished(const Work *work);
bool marks_say_finished(const Work *work);

// board.c: what the ranks of each NCCL communicator have called, shared by all processes.
enum { RANKS_MAX = 64 };
typedef uint64_t Ranks;

typedef struct {
    Ranks arrived, absent, gone; // ranks of the communicator
    Ranks processes;             // of the absent ones
} Attendance;

typedef enum { PROCESS_RUNS, PROCESS_IN_MPI_FINALIZE, PROCESS_PAST_MPI, PROCESS_ENDED } Stage;

// NULL if the communicator does not fit on the board; it is then not followed.
struct Member *board_join(const void *unique_id, size_t id_size, int ranks, int rank);
Operation board_post(struct Member *member, Role role, int peer);
void board_leave(struct Member *member);
uint64_t board_version(void);
Attendance board_attendance(const Operation *operation);
void board_set_stage(Stage stage);
// This process can do nothing until all `awaited` ones act, as seen at `version`. 0 takes it back.
void board_set_stuck(Ranks awaited, uint64_t version);
bool board_is_deadlocked(void);
// Why the process of a rank cannot come, as in "has ended"; NULL if nothing is known.
const char *board_excuse(const Operation *operation, int rank);

// nccl.c
void nccl_begin(const Call *call);
void nccl_end(const Call *call, int status);
const struct Member *nccl_member(const void *communicator);
// The serial from which on the work belongs to this thread's present call or group.
uint64_t nccl_first_serial(void);

// watch.c: a thread that says what the program waits for.
void watch_start(void);
void watch_enter(const Call *call);
void watch_leave(void);
// For an NCCL call that failed: ends the program if that is because a rank never came.
void watch_explain_failure(void);

// sharing.c: where ranks share a card, the program still sees as many as its test names.
void sharing_begin(Call *call);
void sharing_end(const Call *call, int status);

// queues.c: before CUDA starts, asks for a single queue to the card if no other could be used.
void queues_limit(void);

// clock.c: only in a timed run.
void clock_start(void);
bool clock_is_wanted(void);
void clock_enter(void);
void clock_leave(void);
void clock_report(void);

// activity.c: the time for which a GPU was busy with kernels and copies, from CUPTI.
void activity_start(void);
uint64_t activity_nanoseconds(void);

// profile.c: the same, for each kernel and each kind of copy.
typedef struct {
    const char *name; // a kernel's symbol, or the kind of copy
    uint64_t start, end, bytes;
    uint64_t blocks, threads, registers, shared; // of a kernel's launch
} Activity;

// Under the lock.
void profile_add(Activity activity);
// After activity_nanoseconds, which fetches the last records.
void profile_report(void);

#pragma GCC visibility pop

#endif
