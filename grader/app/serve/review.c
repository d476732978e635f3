#include "app/serve/review.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/units.h"
#include "grades/moments.h"
#include "store/decisions.h"
#include "store/policies.h"
#include "store/releases.h"

static const char *note_path(Arena *arena, const Store *store, const char *task, int64_t pass) {
    return arena_format(arena, "%s/chores/%s/edit-after-%lld", store->folder, task,
                        (long long)pass);
}

const char *review_waiting_edit(Arena *arena, const Store *store, const char *task, int64_t pass) {
    SCOPED(error_dispose) Error absent = {0};
    SCOPED(buf_dispose) Buf text = {0};
    return fs_read(&text, note_path(arena, store, task, pass), MIB, &absent)
               ? arena_strdup(arena, buf_text(&text))
               : NULL;
}

static bool has_closed(const Policy *policy, const Decisions *decisions) {
    int64_t closes = moment_of_last_closing(policy, decisions);
    return closes && closes < clock_unix_time();
}

// An edit that opens the task again, or closes it, does not wait.
static bool is_over(bool *out, Action *action, Error *error) {
    const char *task = action->task->name;
    Policy stored, present = course_policy(action->course, task);
    Decisions decisions;
    int64_t released;
    if (!releases_time(&released, &action->store, task, NULL, error) ||
        !policy_recall(&stored, action->arena, &action->store, action->course, task, error) ||
        !decisions_of(&decisions, action->arena, &action->store, task, NULL, error))
        return false;
    *out = released || (has_closed(&stored, &decisions) && has_closed(&present, &decisions));
    return true;
}

bool review_decide(bool *waits, Action *action, int64_t pass, const char *edit, Error *error) {
    const char *path = note_path(action->arena, &action->store, action->task->name, pass);
    RegradeRule rule = course_schedule(action->course, action->task->name)->regrade;
    *waits = pass && edit && rule != REGRADE_AT_ONCE;
    if (*waits && rule == REGRADE_UNTIL_CLOSED && !fs_exists(path) &&
        !is_over(waits, action, error))
        return false;
    if (!*waits) {
        fs_remove_tree(path);
        return true;
    }
    notify(
        action->notices,
        "%s is not graded until an instructor has applied the edit, on its page \"Grade again\" or "
        "with `pargrade grade %s --no-fetch`: %s",
        action->task->name, action->task->name, edit);
    return fs_write(path, bytes_of(edit), 0600, error);
}
