#include "gpu/observer.h"

#include <stdatomic.h>

#define STREAM_LEGACY ((void *)1)
#define STREAM_PER_THREAD ((void *)2)

enum { NESTED_LAUNCHES_MAX = 16 };

// `kernel<<<...>>>(arguments)` pushes a configuration on its own line, evaluates the arguments,
// and enters a stub that pops it and launches.
static _Thread_local struct {
    Site *pushed[NESTED_LAUNCHES_MAX], *popped;
    unsigned depth;
} configurations;

static atomic_bool graphs_hold_kernels, has_launched;

static bool is_launch(Role role) {
    return role == ROLE_LAUNCHES || role == ROLE_LAUNCHES_UNSEEN;
}

static bool gives_work(Role role) {
    return is_launch(role) || role == ROLE_LAUNCHES_GRAPH || role == ROLE_JOINS ||
           role == ROLE_COLLECTIVE || role == ROLE_SENDS || role == ROLE_RECEIVES;
}

static Site *find_site(Function *function) {
    Site *site = is_launch(function->role) ? configurations.popped : NULL;
    configurations.popped = NULL;
    if (site)
        return site;
    site = site_here(function);
    if (function->name[0] != '_')
        site_report(site, function, function->name);
    return site;
}

void *call_begin(Call *call, const void *caller) {
    Function *function = call->function;
    void *real = function_resolve(function);
    if (!frames_in_executable(caller))
        return real;
    if (function->role == ROLE_TAKES_CONFIGURATION) {
        if (configurations.depth)
            configurations.popped =
                configurations.pushed[--configurations.depth % NESTED_LAUNCHES_MAX];
        return real;
    }
    library_enter();
    clock_enter();
    call->site = find_site(function);
    if (call->stream == STREAM_LEGACY)
        call->stream = NULL;
    else if (!call->stream && function->per_thread_stream)
        call->stream = STREAM_PER_THREAD;
    if (function->role == ROLE_CONFIGURES_LAUNCH)
        configurations.pushed[configurations.depth++ % NESTED_LAUNCHES_MAX] = call->site;
    if (function->role == ROLE_RESETS) {
        work_drain();
        marks_forget_device();
    }
    if (gives_work(function->role))
        marks_prepare();
    sharing_begin(call);
    if (function->is_nccl)
        nccl_begin(call);
    watch_enter(call);
    return real;
}

static void note_launch(const Call *call) {
    Role role = call->function->role;
    if (role != ROLE_LAUNCHES_UNSEEN && stream_is_capturing(call->stream)) {
        graphs_hold_kernels = true;
        return;
    }
    site_report(call->site, call->function, KERNEL_LAUNCH);
    if (!atomic_exchange(&has_launched, true))
        finish_at_exit();
    uint64_t serial = work_next_serial();
    work_add(call->site, call->stream, NULL);
    if (role != ROLE_LAUNCHES_UNSEEN)
        work_mark_from(serial);
    watch_start();
}

static void note_success(const Call *call) {
    Role role = call->function->role;
    if (is_launch(role) || (role == ROLE_LAUNCHES_GRAPH && graphs_hold_kernels))
        note_launch(call);
    else if (role == ROLE_ADDS_KERNEL_TO_GRAPH)
        graphs_hold_kernels = true;
    else if (role == ROLE_SYNCHRONIZES_DEVICE || role == ROLE_RESETS)
        work_settle_device();
    else if (role == ROLE_SYNCHRONIZES_STREAM ||
             (role == ROLE_COPIES && call->direction == COPY_TO_HOST && call->size))
        work_settle_stream(call->stream);
}

void call_end(Call *call, int status) {
    if (!call->site)
        return;
    watch_leave();
    sharing_end(call, status);
    if (call->function->is_nccl)
        nccl_end(call, status);
    if (!status)
        note_success(call);
    else if (is_launch(call->function->role))
        error_in_launch(call, status);
    else
        error_in_call(call, status);
    clock_leave();
    library_leave();
}
