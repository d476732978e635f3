#include "gpu/observer.h"

#include <stdatomic.h>
#include <stdio.h>

enum {
    OUT_OF_MEMORY = 2,
    UNLOADING = 4,
    NOT_READY = 600,
    PEER_ACCESS_ALREADY_ENABLED = 704,
    NCCL_UNHANDLED_CUDA_ERROR = 1,
    NCCL_INTERNAL_ERROR = 3,
    NCCL_IN_PROGRESS = 7,
    WARNINGS_MAX = 20,
    BLOCK_THREADS_MAX = 1024,
};

// An illegal address, a time-out, an assertion, stack and instruction errors, a failed launch.
static const int FAULTS[] = {700, 702, 710, 714, 715, 716, 717, 718, 719};
// No memory, no driver, no device, a busy one, bad memory or links, and what has no name.
static const int MACHINE_ERRORS[] = {2, 3, 34, 35, 46, 100, 214, 220, 304, 802, 803, 804, 999};

static atomic_bool has_finding;
static atomic_int warnings, troubles;

#define IS_AMONG(status, list) is_among(status, list, sizeof(list) / sizeof *(list))

static bool is_among(int status, const int *list, size_t count) {
    while (count--)
        if (list[count] == status)
            return true;
    return false;
}

static const char *error_words(bool is_nccl, int status) {
    const char *(*words)(int) =
        dlsym(RTLD_NEXT, is_nccl ? "ncclGetErrorString" : "cudaGetErrorString");
    return words ? words(status) : "unknown error";
}

// Tells the grader to examine the card before it believes that this was the program's doing.
static void report_trouble(const Call *call, int status) {
    bool suspect = call->function->is_nccl
                       ? status >= NCCL_UNHANDLED_CUDA_ERROR && status <= NCCL_INTERNAL_ERROR
                       : IS_AMONG(status, MACHINE_ERRORS);
    if (!suspect || troubles++ >= WARNINGS_MAX)
        return;
    Text event;
    event_begin(&event, "gpu_trouble");
    if (!call->function->is_nccl && status == OUT_OF_MEMORY)
        event_put_number(&event, "megabytes", call->size >> 20);
    event_send(&event);
}

static bool is_rival(const Work *work, const void *context) {
    const Work *oldest = context;
    bool waits_behind =
        oldest->marked && work->stream == oldest->stream && work->device == oldest->device;
    return work->site != oldest->site && !waits_behind;
}

bool error_is_fault(int status, const Site *noticed_at) {
    if (!IS_AMONG(status, FAULTS))
        return false;
    if (atomic_exchange(&has_finding, true))
        return true;
    char text[EVENT_TEXT_MAX];
    Work oldest, rival;
    bool known = work_find_unfinished(&oldest, NULL, NULL);
    snprintf(text, sizeof text, "%s%s failed on the GPU: %s",
             !known                    ? "work that was started before this call"
             : oldest.operation.member ? oldest.site->function->name
                                       : "the kernel launched here",
             known && work_find_unfinished(&rival, is_rival, &oldest)
                 ? ", or other work under way at the time,"
                 : "",
             error_words(false, status));
    report("finding", known ? oldest.site : noticed_at, text);
    return true;
}

void error_in_call(const Call *call, int status) {
    const Function *function = call->function;
    if (function->is_nccl
            ? status == NCCL_IN_PROGRESS
            : status == NOT_READY || status == UNLOADING || status == PEER_ACCESS_ALREADY_ENABLED ||
                  error_is_fault(status, call->site))
        return;
    if (function->role == ROLE_READS_ERROR || call->site->warned)
        return;
    call->site->warned = true;
    report_trouble(call, status);
    if (function->is_nccl)
        watch_explain_failure();
    char text[EVENT_TEXT_MAX];
    snprintf(text, sizeof text, "%s failed with \"%s\"", function->name,
             error_words(function->is_nccl, status));
    if (warnings++ < WARNINGS_MAX)
        report("warning", call->site, text);
}

static const char *launch_advice(const unsigned *grid, const unsigned *block) {
    if ((double)block[0] * block[1] * block[2] > BLOCK_THREADS_MAX)
        return "; a block has at most 1024 threads";
    for (int axis = 0; axis < 3; axis++)
        if (!grid[axis] || !block[axis])
            return "; no dimension may be 0";
    return "";
}

void error_in_launch(const Call *call, int status) {
    if (error_is_fault(status, call->site))
        return;
    report_trouble(call, status);
    if (atomic_exchange(&has_finding, true))
        return;
    const unsigned *grid = call->shapes[0], *block = call->shapes[1];
    char text[EVENT_TEXT_MAX], shape[EVENT_TEXT_MAX / 2] = "";
    if (grid && block)
        snprintf(shape, sizeof shape, " (grid %ux%ux%u, block %ux%ux%u, %zu bytes shared)%s",
                 grid[0], grid[1], grid[2], block[0], block[1], block[2], call->size,
                 launch_advice(grid, block));
    snprintf(text, sizeof text, "the launch failed with \"%s\"%s", error_words(false, status),
             shape);
    report("finding", call->site, text);
}
