#include "slurm/cluster_batch.h"

#include <poll.h>
#include <stdio.h>
#include <unistd.h>

enum { LOOK_MILLISECONDS = 100, LINE_SIZE = 256 };

// Anything but a yes, and a second Ctrl-C, leave the jobs alone.
static bool agrees_to_cancel(ClusterBatch *cluster_batch, const char *jobs) {
    fprintf(stderr, "\nCancel the jobs on the cluster (%s)? [y/N] ", jobs);
    while (poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, LOOK_MILLISECONDS) == 0) {
        if (pool_wait(&cluster_batch->signals, 0).event == POOL_INTERRUPTED) {
            fputc('\n', stderr);
            return false;
        }
    }
    char answer[LINE_SIZE];
    return read(STDIN_FILENO, answer, sizeof answer) > 0 && (answer[0] == 'y' || answer[0] == 'Y');
}

static bool has_a_user(void) {
    return isatty(STDERR_FILENO) && tcgetpgrp(STDIN_FILENO) == getpgrp();
}

static void cancel_all(ClusterBatch *cluster_batch) {
    VEC_EACH (array, &cluster_batch->arrays) {
        SCOPED(error_dispose) Error error = {0};
        if ((*array)->state != ARRAY_CLOSED && !(array_harvest(cluster_batch, *array, &error) &&
                                                 array_retire(cluster_batch, *array, &error)))
            notify(cluster_batch->notices, "cannot cancel %s: %s", (*array)->name,
                   error_text(&error));
    }
}

void cluster_batch_leave(ClusterBatch *cluster_batch, int signal) {
    SCOPED(buf_dispose) Buf jobs = {0};
    SCOPED(buf_dispose) Buf commands = {0};
    VEC_EACH (open, &cluster_batch->arrays) {
        const Array *array = *open;
        if (array->state != ARRAY_QUEUED && array->state != ARRAY_UNSURE)
            continue;
        buf_format(&jobs, "%s%s", jobs.size ? ", " : "", array->job ? array->job : array->name);
        buf_format(&commands, "\n  scancel %s%s%s%s%s", array->cluster ? "--clusters=" : "",
                   array->cluster ? array->cluster : "", array->cluster ? " " : "",
                   array->job ? "" : "--name=", array->job ? array->job : array->name);
    }
    if (!jobs.size)
        return;
    if (signal == SIGINT && has_a_user() && agrees_to_cancel(cluster_batch, buf_text(&jobs)))
        cancel_all(cluster_batch);
    else
        notify(cluster_batch->notices,
               "the jobs on the cluster go on, and grading again takes up their results; to "
               "cancel them:%s",
               buf_text(&commands));
}
