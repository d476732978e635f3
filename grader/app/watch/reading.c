#include "app/watch/reading.h"

#include "app/watch/log.h"
#include "app/watch/targets.h"
#include "base/text.h"
#include "store/polling.h"

#include "app/class/enrolment.h"
#include "app/class/fingerprint.h"

static Digest look_at_files(const Watch *watch, const Watched *watched) {
    const Reading *reading = &watched->reading;
    const char *root = watch->order->course->root;
    Hasher hasher = hasher_start();
    fingerprint_class(&hasher, root, reading->task ? reading->task->course : NULL, watched->name,
                      reading->class.roster_path);
    fingerprint_task(&hasher, root, watched->name);
    return hasher_finish(&hasher);
}

static bool read_class(Class *out, Action *action, Watch *watch, const char *roster, Error *error) {
    *out = (Class){0};
    return (!roster || enrolment_read(out, action, action_find_path(action, roster), error)) &&
           enrolment_recall(out, action, &watch->store, false, error);
}

// The server says itself what is worth knowing about the roster.
static bool read_as_served(Class *out, Action *action, Watch *watch, const char *roster,
                           Error *error) {
    static const Notices silence = {0};
    action->notices = &silence;
    action->is_served = true;
    return read_class(out, action, watch, roster, error);
}

// A roster that was given is remembered from then on, until a `grade` names another.
static bool read_task(Reading *out, Action *action, Watch *watch, const Watched *watched,
                      Error *error) {
    const char *roster = watched->reading.task ? NULL : watch->order->options->roster;
    if (!course_load(&action->course, action->arena, watch->order->course->root, error) ||
        !task_load(&action->task, action->arena, action->course, watched->name, error))
        return false;
    out->task = action->task;
    if (watch->order->is_served)
        return read_as_served(&out->class, action, watch, roster, error);
    SCOPED(error_dispose) Error ignored = {0};
    if (read_class(&out->class, action, watch, roster, error))
        return true;
    return read_as_served(&out->class, action, watch, roster, &ignored) &&
           fail_within(error, "there is no repository to watch, and only `pargrade serve` takes "
                              "hand-ins without one");
}

// With a `pass` of 0 a new one begins, under which everybody is graded again.
static bool read_files(Watch *watch, Watched *watched, int64_t pass, Error *error) {
    Store *store = &watch->store;
    Reading fresh = {0};
    ACTION(action, watch->order->caller);
    action.arena = &fresh.arena;
    bool done = read_task(&fresh, &action, watch, watched, error);
    fresh.class.pass = pass;
    done = done &&
           (pass ||
            records_begin_pass(&fresh.class, store, watched->name, action_actor(&action), error)) &&
           targets_replace(watch, watched, &fresh, error);
    if (!done) {
        store_roll_back(store);
        arena_dispose(&fresh.arena);
        return false;
    }
    arena_dispose(&watched->reading.arena);
    watched->reading = fresh;
    watched->terms_known = watched->gaps_recorded = false;
    watched->has_news = watched->has_chores = true;
    watched->next_round = 0;
    string_dispose(&watched->reading_fault);
    return true;
}

bool reading_first(Watch *watch, Watched *watched, Error *error) {
    int64_t pass = 0;
    if ((watch->order->is_served &&
         !polling_last_pass(&pass, &watch->store, watched->name, error)) ||
        !read_files(watch, watched, pass, error))
        return false;
    watched->files_read = watched->files_seen = look_at_files(watch, watched);
    return true;
}

static bool read_again(Watch *watch, Watched *watched, int64_t pass, Error *error) {
    if (read_files(watch, watched, pass, error)) {
        size_t count = watched->reading.class.members.count;
        log_event(watched, "read the course, the task and the roster again; %zu student%s", count,
                  text_plural(count));
        return true;
    }
    if (error->kind != ERROR_INPUT)
        return false;
    log_fault(&watched->reading_fault, watched, "going on with the files as last read",
              error_text(error));
    if (pass)
        watched->reading.class.pass = pass;
    return true;
}

bool reading_refresh(Watch *watch, Watched *watched, Error *error) {
    Digest files = look_at_files(watch, watched);
    bool settled = digest_equal(&files, &watched->files_seen);
    bool changed = !digest_equal(&files, &watched->files_read);
    int64_t pass;
    watched->files_seen = files;
    if (!polling_last_pass(&pass, &watch->store, watched->name, error))
        return false;
    // A `grade` may have named another roster. The watch then works on in that call's pass.
    if (!settled || (!changed && pass == watched->reading.class.pass))
        return true;
    if (!read_again(watch, watched, changed && !watch->order->is_served ? 0 : pass, error))
        return false;
    watched->files_read = files;
    return true;
}

void reading_dispose(Watched *watched) {
    targets_dispose(watched);
    arena_dispose(&watched->reading.arena);
}
