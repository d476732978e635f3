#include "gpu/observer.h"

#include <stdatomic.h>
#include <unistd.h>

enum { STREAM_NON_BLOCKING = 1, POLL_MICROSECONDS = 500 };
static const double DRAIN_SECONDS = 2;

static Work ring[WORK_REMEMBERED];
static _Atomic uint64_t next_serial = 1;
static uint64_t settled; // all work before this serial is finished

int current_device(void) {
    int device = 0;
    REAL(cudaGetDevice, int *)(&device);
    return device;
}

bool stream_is_capturing(void *stream) {
    int capture = 0;
    return stream && !REAL(cudaStreamIsCapturing, void *, int *)(stream, &capture) && capture;
}

uint64_t work_next_serial(void) {
    return next_serial;
}

static uint64_t oldest_serial(void) {
    return next_serial > WORK_REMEMBERED ? next_serial - WORK_REMEMBERED : 1;
}

static bool is_finished(uint64_t serial) {
    return marks_say_finished(&ring[serial % WORK_REMEMBERED]);
}

void work_add(Site *site, void *stream, const Operation *operation) {
    unsigned flags = 0;
    if (operation && stream)
        REAL(cudaStreamGetFlags, void *, unsigned *)(stream, &flags);
    Work work = {.site = site,
                 .stream = stream,
                 .device = current_device(),
                 .blocks_default_stream = !(flags & STREAM_NON_BLOCKING),
                 .operation = operation ? *operation : (Operation){0}};
    observer_lock();
    work.serial = next_serial++;
    ring[work.serial % WORK_REMEMBERED] = work;
    observer_unlock();
}

void work_mark_from(uint64_t serial) {
    for (; serial < next_serial; serial++) {
        Work *place = &ring[serial % WORK_REMEMBERED];
        observer_lock();
        Work work = *place;
        observer_unlock();
        if (work.serial != serial || work.marked || !marks_add(&work))
            continue;
        observer_lock();
        place->marked = place->marked || place->serial == serial;
        observer_unlock();
    }
}

static uint64_t first_unsettled(void) {
    if (settled < oldest_serial())
        settled = oldest_serial();
    while (settled < next_serial && is_finished(settled))
        settled++;
    return settled;
}

static void settle(const void *stream, bool every_stream) {
    int device = current_device();
    observer_lock();
    for (uint64_t serial = first_unsettled(); serial < next_serial; serial++) {
        const Work *work = &ring[serial % WORK_REMEMBERED];
        if (work->device == device && (every_stream || work->stream == stream))
            marks_set_finished(work);
    }
    observer_unlock();
}

void work_settle_stream(void *stream) {
    settle(stream, false);
}

void work_settle_device(void) {
    settle(NULL, true);
}

// A stream works in order, so what lies ahead of finished work is finished too.
static bool is_overtaken(const Work *work) {
    for (uint64_t serial = work->serial + 1; !work->marked && serial < next_serial; serial++) {
        const Work *later = &ring[serial % WORK_REMEMBERED];
        if (is_finished(serial) && later->device == work->device && later->stream == work->stream)
            return true;
    }
    return false;
}

bool work_find_unfinished(Work *out, WorkFilter *filter, const void *context) {
    bool found = false;
    observer_lock();
    for (uint64_t serial = first_unsettled(); !found && serial < next_serial; serial++) {
        *out = ring[serial % WORK_REMEMBERED];
        found = !is_finished(serial) && (!filter || filter(out, context)) && !is_overtaken(out);
    }
    observer_unlock();
    return found;
}

static bool is_kernel(const Work *work, const void *context) {
    (void)context;
    return !work->operation.member;
}

// Waiting outright would hang a program that leaves a kernel running on purpose.
void work_drain(void) {
    Work work;
    if (!work_find_unfinished(&work, is_kernel, NULL))
        return;
    int own_device = current_device();
    double deadline = seconds_now() + DRAIN_SECONDS;
    do {
        REAL(cudaSetDevice, int)(work.device);
        int status = REAL(cudaStreamQuery, void *)(NULL);
        if (error_is_fault(status, NULL))
            break;
        if (!status && !work.marked)
            work_settle_stream(work.stream);
        usleep(POLL_MICROSECONDS);
    } while (work_find_unfinished(&work, is_kernel, NULL) && seconds_now() < deadline);
    REAL(cudaSetDevice, int)(own_device);
}
