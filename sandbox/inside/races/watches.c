// The threads that are held, and the bytes that each is about to write.
#include "common/events.h"
#include "races/races.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { MOST_WATCHES = 64, LOOK_NANOSECONDS = 200000 };
// The CPU time that the others get, if they neither block nor are held first.
static const double CHANCE_SECONDS = 0.005;

typedef struct {
    atomic_uintptr_t start, end; // read without the lock too; the end is 0 while the watch is free
    pid_t thread;
    uint32_t visit;
    uint64_t ticket;
    Frames frames;
} Watch;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static Watch watches[MOST_WATCHES];
static atomic_int in_use; // no watch from this one on has been taken yet
static atomic_bool reported;
static uint64_t changes;

static bool overlaps(const Watch *watch, Access access) {
    return access.start < watch->end && watch->start < access.end;
}

static void report(const Watch *watch, Access access) {
    static Text event, other;
    Frames frames;
    frames_collect(&frames);
    event_begin(&event, "finding");
    event_put_text(&event, "text",
                   access.writes ? "a data race: nothing orders this write and another thread's "
                                   "write to the same place"
                                 : "a data race: nothing orders this read and another thread's "
                                   "write to the same place");
    event_put_frames(&event, &frames);
    event_put_text(&other, "text", "the other thread's write");
    event_put_frames(&other, &watch->frames);
    text_add(&event, ",\"other\":");
    text_add(&event, other.data);
    text_add(&event, "}");
    event_send(&event);
}

// Under the lock, a watch that is taken is a write that has not happened yet.
void watches_check(Access access) {
    for (const Watch *watch = watches; watch < watches + in_use; watch++) {
        if (!overlaps(watch, access) || reported)
            continue;
        pthread_mutex_lock(&lock);
        if (overlaps(watch, access) && watch->thread != (pid_t)syscall(SYS_gettid) &&
            !atomic_exchange(&reported, true))
            report(watch, access);
        pthread_mutex_unlock(&lock);
    }
}

static void note_change(void) {
    changes++;
    pthread_cond_broadcast(&changed);
}

static Watch *take_watch(Access write, uint32_t visit) {
    for (int i = 0; i < MOST_WATCHES; i++) {
        Watch *watch = &watches[i];
        if (watch->end)
            continue;
        watch->start = write.start;
        watch->end = write.end;
        watch->thread = (pid_t)syscall(SYS_gettid);
        watch->visit = visit;
        watch->ticket = changes;
        in_use = i < in_use ? in_use : i + 1;
        note_change();
        return watch;
    }
    return NULL;
}

// The thread that is least far into its loop goes on first, so that none gets through its work
// before the others have begun theirs.
static bool is_next(const Watch *own) {
    for (const Watch *watch = watches; watch < watches + in_use; watch++)
        if (watch->end && (watch->visit < own->visit ||
                           (watch->visit == own->visit && watch->ticket < own->ticket)))
            return false;
    return true;
}

// Gives up the lock meanwhile. True if no thread can get further while those that are held stay so.
static bool look_for_standstill(void) {
    pid_t held[MOST_WATCHES];
    size_t count = 0;
    for (const Watch *watch = watches; watch < watches + in_use; watch++)
        if (watch->end)
            held[count++] = watch->thread;
    uint64_t before = changes;
    pthread_mutex_unlock(&lock);
    bool still = threads_sleep_but(held, count);
    if (!still)
        nanosleep(&(struct timespec){.tv_nsec = LOOK_NANOSECONDS}, NULL);
    pthread_mutex_lock(&lock);
    return still && changes == before;
}

static void wait_for_turn(const Watch *watch) {
    double until = threads_seconds_of_others() + CHANCE_SECONDS;
    while (!reported) {
        if (!is_next(watch)) {
            pthread_cond_wait(&changed, &lock);
            until = threads_seconds_of_others() + CHANCE_SECONDS;
        } else if (look_for_standstill() || threads_seconds_of_others() > until) {
            return;
        }
    }
}

void watches_hold(Access write, uint32_t visit) {
    if (reported)
        return;
    int saved = errno;
    Frames frames;
    frames_collect(&frames);
    pthread_mutex_lock(&lock);
    Watch *watch = take_watch(write, visit);
    if (watch) {
        watch->frames = frames;
        pthread_mutex_unlock(&lock);
        // Another thread may have been held before these bytes since this one looked.
        watches_check(write);
        pthread_mutex_lock(&lock);
        wait_for_turn(watch);
        watch->end = 0;
        note_change();
    }
    pthread_mutex_unlock(&lock);
    errno = saved;
}
