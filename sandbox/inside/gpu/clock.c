#include "gpu/observer.h"

#include <stdlib.h>
#include <time.h>

// The time that the program spends outside CUDA and NCCL.
static struct {
    bool wanted;
    int calls; // under way
    double wall, cpu;
} host;

static double cpu_seconds(void) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

void clock_start(void) {
    host.wanted = getenv("PARGRADE_GPU_TIME") != NULL;
    host.wall = -seconds_now();
    host.cpu = -cpu_seconds();
}

bool clock_is_wanted(void) {
    return host.wanted;
}

void clock_enter(void) {
    if (!host.wanted)
        return;
    observer_lock();
    if (!host.calls++) {
        host.wall += seconds_now();
        host.cpu += cpu_seconds();
    }
    observer_unlock();
    activity_start();
}

void clock_leave(void) {
    if (!host.wanted)
        return;
    observer_lock();
    if (!--host.calls) {
        host.wall -= seconds_now();
        host.cpu -= cpu_seconds();
    }
    observer_unlock();
}

void clock_report(void) {
    if (!host.wanted)
        return;
    // Wall time also counts what a busy machine took away, and CPU time counts every thread.
    double seconds = host.wall < host.cpu ? host.wall : host.cpu;
    Text event;
    event_begin(&event, "gpu_time");
    event_put_number(&event, "gpu_nanoseconds", activity_nanoseconds());
    event_put_number(&event, "host_nanoseconds", seconds > 0 ? (uint64_t)(1e9 * seconds) : 0);
    event_send(&event);
    profile_report();
}
