// By looking, as inotify misses saves on NFS and on WSL's Windows drives. Only names count, so an
// editor may replace a file as well as rewrite it.
#include "trial/trial_watch.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/path.h"

#include <sys/stat.h>

enum { MAX_DEPTH = 32, SUPERSEDED = -1, TICKS_FOR_A_LOOK = 10 };
static const double TICK = 0.1;

typedef struct {
    const Trial *trial;
    Digest seen;   // of the files' names, sizes and times at the last look
    Digest read;   // the same when the hand-in was last read
    Digest graded; // of what was last given to be graded
    double next_look;
    Assessment waiting; // has a plan if there is something new to grade
} Watch;

static void watch_dispose(Watch *watch) {
    assessment_dispose(&watch->waiting);
}

static void survey(Hasher *hasher, const char *path, int depth) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error ignored = {0};
    struct stat status;
    Strings names = {0};
    if (stat(path, &status) != 0)
        return;
    if (!S_ISDIR(status.st_mode)) {
        const int64_t facts[] = {(int64_t)status.st_ino, status.st_size, status.st_ctim.tv_sec,
                                 status.st_ctim.tv_nsec};
        hasher_add_text(hasher, path);
        hasher_add(hasher, (Bytes){(const char *)facts, sizeof facts});
    } else if (!depth || (depth < MAX_DEPTH && !lstat(path, &status) && S_ISDIR(status.st_mode))) {
        fs_list(&names, &arena, path, &ignored);
    }
    VEC_EACH (name, &names)
        if ((*name)[0] != '.' && !string_ends_with(*name, ".pargrade"))
            survey(hasher, path_join(&arena, path, *name), depth + 1);
}

static Digest digest_of_work(const Assessment *read) {
    Hasher hasher = hasher_start();
    hasher_add_text(&hasher, read->tree.tree.hex);
    hasher_add_text(&hasher, read->tree.message);
    hasher_add_text(&hasher, read->result.message);
    return hasher_finish(&hasher);
}

// The files are read once they have stood still from one look to the next, so not halfway through
// a save. True if that gave something new.
static bool look(Watch *watch) {
    double start = clock_seconds();
    if (watch->waiting.plan || start < watch->next_look)
        return watch->waiting.plan != NULL;
    Hasher hasher = hasher_start();
    survey(&hasher, watch->trial->location, 0);
    Digest before = watch->seen;
    watch->seen = hasher_finish(&hasher);
    // A large folder is looked at less often.
    watch->next_look = start + TICK + TICKS_FOR_A_LOOK * (clock_seconds() - start);
    if (!digest_equal(&before, &watch->seen) || digest_equal(&watch->read, &watch->seen) ||
        !fs_exists(watch->trial->location))
        return false;
    watch->read = watch->seen;
    trial_read(&watch->waiting, watch->trial);
    Digest work = digest_of_work(&watch->waiting);
    if (digest_equal(&work, &watch->graded))
        assessment_dispose(&watch->waiting);
    watch->graded = work;
    return watch->waiting.plan != NULL;
}

static void look_meanwhile(const Progress *progress, void *context) {
    (void)progress;
    Watch *watch = context;
    Runner *runner = watch->trial->plan->runner;
    if (!runner->interruption && look(watch))
        runner->interruption = SUPERSEDED;
}

static bool grade(Watch *watch, const TrialSink *sink, Error *error) {
    Runner *runner = watch->trial->plan->runner;
    SCOPED(arena_dispose) Arena arena = {0};
    Grade result;
    SCOPED(assessment_dispose) Assessment read = watch->waiting;
    watch->waiting = (Assessment){0};
    sink->begin(sink->context);
    if (trial_grade(&result, &arena, &read, &(ProgressSink){look_meanwhile, watch}, error))
        sink->show(&result, sink->context);
    else if (!runner->interruption)
        return false;
    if (runner->interruption == SUPERSEDED)
        runner->interruption = 0;
    return true;
}

bool trial_watch(const Trial *trial, const TrialSink *sink, Error *error) {
    Runner *runner = trial->plan->runner;
    SCOPED(watch_dispose) Watch watch = {.trial = trial};
    SCOPED(pool_dispose) Pool signals;
    pool_init(&signals);
    while (!runner->interruption) {
        if (!look(&watch))
            runner->interruption = pool_wait(&signals, TICK).signal;
        else if (!grade(&watch, sink, error))
            return false;
    }
    return true;
}
