#include "app/site/state.h"

#include "app/class/deciding.h"
#include "base/clock.h"
#include "base/text.h"
#include "platform/handshakes.h"
#include "store/downloads.h"
#include "store/serving.h"

#include <stdlib.h>
#include <sys/statvfs.h>
#include <time.h>

// In seconds. A longer pause between two beats means that the machine slept or hung.
enum { LONGEST_PAUSE = 5, STORE_PATIENCE = 20 };

#define LOCKED(site) SCOPED(unlock) __attribute__((unused)) GMutex *held = lock(&(site)->mutex)

static GMutex *lock(GMutex *mutex) {
    g_mutex_lock(mutex);
    return mutex;
}

static void unlock(GMutex **mutex) {
    g_mutex_unlock(*mutex);
}

static double uptime(void) {
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void release(SharedFiles *shared) {
    if (--shared->users)
        return;
    course_files_dispose(&shared->loaded);
    free(shared);
}

static bool load_shared(SharedFiles **out, const char *folder, const CourseFiles *former,
                        Error *error) {
    SharedFiles shared = {.users = 1};
    if (!course_files_load(&shared.loaded, folder, former, error))
        return false;
    *out = xalloc(sizeof shared);
    **out = shared;
    return true;
}

bool visit_begin(Visit *out, CourseSite *site, Arena *arena, Error *error) {
    *out = (Visit){.arena = arena, .site = site};
    {
        LOCKED(site);
        out->shared = site->shared;
        out->shared->users++;
        out->store = g_queue_pop_head(&site->idle_stores);
    }
    if (out->store)
        return true;
    // It lives as long as the process, and there is one for each thread at most.
    struct {
        Store store;
        Arena arena;
    } *opened = xalloc(sizeof *opened);
    if (store_open(&opened->store, &opened->arena, site->folder, STORE_DURABLE, error)) {
        out->store = &opened->store;
        store_set_patience(out->store, STORE_PATIENCE);
        return true;
    }
    store_dispose(&opened->store);
    arena_dispose(&opened->arena);
    free(opened);
    return false;
}

void visit_end(Visit *visit) {
    if (!visit->site)
        return;
    if (visit->store)
        store_roll_back(visit->store);
    LOCKED(visit->site);
    release(visit->shared);
    if (visit->store)
        g_queue_push_head(&visit->site->idle_stores, visit->store);
    *visit = (Visit){0};
}

const char *visit_course_name(const Visit *visit) {
    return arena_strdup(visit->arena, path_name(visit->shared->loaded.course->root));
}

const char *visit_format_time(const Visit *visit, int64_t time) {
    return course_format_time(visit->arena, visit->shared->loaded.course, time);
}

void site_note_failure(CourseSite *site) {
    LOCKED(site);
    site->is_failing = true;
}

static bool is_failing(CourseSite *site) {
    LOCKED(site);
    return site->is_failing;
}

bool site_is_healthy(CourseSite *site) {
    struct statvfs disk;
    return !is_failing(site) && statvfs(site->folder, &disk) == 0 &&
           (disk.f_bavail || !disk.f_blocks);
}

static bool find_outage(Outage *out, CourseSite *site) {
    LOCKED(site);
    *out = (Outage){site->last_beat, clock_unix_time()};
    site->is_failing = site->is_failing || uptime() > site->beat_uptime + LONGEST_PAUSE;
    return site->is_failing;
}

bool site_note_recovery(Visit *visit, Error *error) {
    Outage outage;
    return !find_outage(&outage, visit->site) || !outage.from ||
           serving_add_outage(visit->store, outage, error);
}

// While it fails, the last beat stands, so that a restart knows of the outage too.
static bool beat(Visit *visit, Error *error) {
    CourseSite *site = visit->site;
    Outage outage;
    bool was_down = find_outage(&outage, site);
    if ((was_down && outage.from && !serving_add_outage(visit->store, outage, error)) ||
        !serving_beat(visit->store, outage.until, error))
        return false;
    LOCKED(site);
    site->is_failing = site->is_failing && !was_down;
    site->last_beat = outage.until;
    site->beat_uptime = uptime();
    return true;
}

// The supervisor reports what is broken.
static void follow_edits(const Visit *visit) {
    SCOPED(error_dispose) Error ignored = {0};
    CourseSite *site = visit->site;
    const CourseFiles *loaded = &visit->shared->loaded;
    SharedFiles *fresh;
    if (!file_watch_has_news(&site->files, course_files_fingerprint(loaded, &(Strings){0})) ||
        !load_shared(&fresh, loaded->course->root, loaded, &ignored))
        return;
    LOCKED(site);
    release(site->shared);
    site->shared = fresh;
}

void site_tend(CourseSite *site) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error error = {0};
    SCOPED(visit_end) Visit visit;
    bool was_healthy = !is_failing(site);
    if (!visit_begin(&visit, site, &arena, &error) || !beat(&visit, &error)) {
        site_note_failure(site);
        if (was_healthy)
            notify(site->notices, "hand-ins cannot be stored: %s", error_text(&error));
    }
    follow_edits(&visit);
}

bool site_open(CourseSite **out, Caller *caller, const CourseFiles *inherited, Error *error) {
    CourseSite *site = *out = arena_alloc(caller->arena, sizeof *site);
    site->notices = &caller->notices;
    site->shared = xalloc(sizeof *site->shared);
    *site->shared = (SharedFiles){*inherited, 1};
    site->folder = store_folder_of(caller->arena, inherited->course->root);
    g_mutex_init(&site->mutex);
    g_mutex_init(&site->deciding);
    SCOPED(visit_end) Visit visit;
    if (!visit_begin(&visit, site, caller->arena, error) ||
        !handshakes_make(&site->handshakes, caller->arena, error))
        return false;
    site->last_beat = serving_last_beat(visit.store);
    site->is_failing = true;
    SCOPED(error_dispose) Error later = {0};
    beat(&visit, &later);
    return true;
}

Caller visit_caller(const Visit *visit) {
    return (Caller){.arena = visit->arena,
                    .course = visit->shared->loaded.course->root,
                    .name = visit->person.id,
                    .patience = STORE_PATIENCE};
}

bool visit_require(const Visit *visit, PersonRole least, Error *error) {
    return visit->person.role >= least ||
           fail_forbidden(error, least == AS_STUDENT     ? "sign in first"
                                 : least == AS_ASSISTANT ? "this is for staff"
                                                         : "only an instructor may do this");
}

bool visit_check_reason(const char *reason, Error *error) {
    return reason && bytes_trim(bytes_of(reason)).size
               ? deciding_check_reason(reason, error)
               : fail_input(error, "give the reason; it is kept with the decision");
}

bool visit_hides_names(const Visit *visit, const char *task) {
    return (visit->person.role == AS_ASSISTANT || visit->viewer == AS_ASSISTANT) &&
           course_marking(visit->shared->loaded.course, task).is_anonymous;
}

bool visit_named_task(GradedTask *out, Visit *visit, const char *name, Error *error) {
    return visit_require(visit, AS_ASSISTANT, error) &&
           visit_task(out, &(const Member *){NULL}, visit, name, error) &&
           (!visit_hides_names(visit, name) ||
            fail_forbidden(error, "this task is marked under aliases, so only instructors see "
                                  "whose work is whose"));
}

bool visit_task(GradedTask *out, const Member **member, Visit *visit, const char *name,
                Error *error) {
    const LoadedTask *entry = course_files_find(&visit->shared->loaded, name);
    DownloadPaths download = {0};
    *member = NULL;
    if (!visit_require(visit, AS_STUDENT, error) ||
        (entry && (!graded_task_read(out, visit->arena, visit->store, entry->task, error) ||
                   !downloads_recall(&download, visit->arena, visit->store, name, error))))
        return false;
    if (entry && visit->person.role == AS_STUDENT && !download.path &&
        !visit_hides_names(visit, name))
        *member = class_member(&out->class, visit->person.id);
    if (*member &&
        course_opening(entry->task->course, name, (*member)->section) > clock_unix_time())
        *member = NULL;
    if (!*member && !(entry && out->class.pass && person_is_staff(&visit->person)))
        return fail_not_found(error, "there is no task \"%s\", or it has not opened yet",
                              text_shown(visit->arena, name));
    out->files_are_followed = !download.path;
    return true;
}
