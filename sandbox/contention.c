#include "sandbox/contention.h"

#include "base/clock.h"
#include "sandbox/kernel.h"

#include <ctype.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

// Waiting for a core is a loss only as far as someone else had one: the box's threads also wait for
// each other. What is lost would have been made up on as many cores as the box keeps busy.
double contention_lost_in(Window window) {
    if (window.seconds <= 0)
        return 0;
    double others = window.cores * window.seconds - window.idle - window.ran;
    double width = fmax(1, fmin(window.cores, (window.ran + window.waited) / window.seconds));
    return fmin(window.seconds, fmax(0, fmin(window.waited, others)) / width);
}

static double idle_seconds(const cpu_set_t *cores) {
    enum { IDLE = 4, WAITING_FOR_DISK = 5 };
    SCOPED(arena_dispose) Arena arena = {0};
    int64_t ticks = 0;
    for (const char *line = kernel_read(&arena, AT_FDCWD, "/proc/stat");
         line && string_starts_with(line, "cpu"); line = kernel_next_line(line))
        if (isdigit((unsigned char)line[3]) && CPU_ISSET(kernel_column(line + 3, 0), cores))
            ticks += kernel_column(line, IDLE) + kernel_column(line, WAITING_FOR_DISK);
    return (double)ticks / (double)sysconf(_SC_CLK_TCK);
}

Contention contention_start(const Sandbox *box) {
    return (Contention){.moment = clock_seconds(), .idle = idle_seconds(&box->cores)};
}

static void add_threads(Contention *now, ProcessList *list, const Process *process) {
    Arena *arena = &list->arena;
    const char *folder = arena_format(arena, "%jd/task", (intmax_t)process->pid);
    Strings ids = {0};
    if (process->threads > 1)
        kernel_list_numbers(&ids, arena, list->proc, folder);
    else
        strings_add(arena, &ids, process->folder);
    VEC_EACH (id, &ids) {
        const char *times =
            kernel_read(arena, list->proc, arena_format(arena, "%s/%s/schedstat", folder, *id));
        if (times[0])
            *VEC_ADD(&now->arena, &now->threads) = (ThreadTimes){
                kernel_column(*id, 0), kernel_column(times, 0), kernel_column(times, 1)};
    }
}

static int compare_ids(const void *left, const void *right) {
    return (int)(((const ThreadTimes *)left)->id - ((const ThreadTimes *)right)->id);
}

static ThreadTimes earlier(const Contention *before, const ThreadTimes *thread) {
    const ThreadTimes *found = NULL;
    if (before->threads.count)
        found = bsearch(thread, before->threads.items, before->threads.count, sizeof *thread,
                        compare_ids);
    // Less than before: the id has gone to a new thread.
    return found && found->ran <= thread->ran ? *found : (ThreadTimes){0};
}

void contention_update(Contention *contention, const Sandbox *box, ProcessList *list) {
    Contention now = contention_start(box);
    VEC_EACH (process, &list->processes)
        add_threads(&now, list, process);
    if (now.threads.count)
        qsort(now.threads.items, now.threads.count, sizeof *now.threads.items, compare_ids);
    Window window = {.seconds = now.moment - contention->moment,
                     .idle = now.idle - contention->idle,
                     .cores = CPU_COUNT(&box->cores)};
    double longest_wait = 0;
    VEC_EACH (thread, &now.threads) {
        longest_wait = fmax(longest_wait, 1e-9 * (double)thread->waited);
        ThreadTimes before = earlier(contention, thread);
        window.ran += 1e-9 * (double)(thread->ran - before.ran);
        window.waited += 1e-9 * (double)(thread->waited - before.waited);
    }
    now.others = contention->others + window.cores * window.seconds - window.idle - window.ran;
    // The kernel books a wait when it ends, so windows miss most of one that is longer than they.
    now.lost = fmax(contention->lost + contention_lost_in(window),
                    fmin(longest_wait, now.others / window.cores));
    contention_dispose(contention);
    *contention = now;
}

void contention_dispose(Contention *contention) {
    arena_dispose(&contention->arena);
}
