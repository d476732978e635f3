#include "app/serve/kits.h"

#include "app/author.h"
#include "base/clock.h"
#include "base/fs.h"
#include "base/path.h"
#include "store/store.h"

#include <stdio.h>

enum { RETRY_AFTER = 300 };

typedef struct {
    Caller *caller;
    const CourseFiles *loaded;
    const char *url;
    RunOptions run;
    const char *folder;
} Maker;

static const char *folder_of(Arena *arena, const CourseFiles *loaded) {
    return path_join(arena, store_folder_of(arena, loaded->course->root), "kits");
}

KitPlace kit_place_of(Arena *arena, const CourseFiles *loaded, const LoadedTask *task,
                      const char *url) {
    Digest key = digest_of(bytes_of(arena_format(arena, "%s %s %s " PARGRADE_VERSION,
                                                 task->files.hex, loaded->settings.hex, url)));
    const char *stem = path_join(arena, folder_of(arena, loaded), key.hex);
    return (KitPlace){arena_format(arena, "%s.zip", stem), arena_format(arena, "%s.txt", stem)};
}

// Refusals go too, so that a restart tries them again.
static void remove_outdated(const Maker *maker) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error ignored = {0};
    Strings names = {0}, current = {0};
    VEC_EACH (task, &maker->loaded->tasks)
        strings_add(&arena, &current,
                    path_name(kit_place_of(&arena, maker->loaded, task, maker->url).zip));
    fs_list(&names, &arena, maker->folder, &ignored);
    VEC_EACH (name, &names)
        if (!strings_contain(&current, *name))
            remove(path_join(&arena, maker->folder, *name));
}

static bool write_kit(const Maker *maker, const char *task, const char *target, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Caller caller = *maker->caller;
    KitOptions options = {.task = task, .target = target, .run = maker->run};
    KitOutcome outcome;
    caller.arena = &arena;
    caller.notices.notice = NULL;
    remove(target);
    bool was_tried = app_make_kit(&outcome, &caller, &options, error);
    maker->caller->interruption = caller.interruption;
    if (was_tried && outcome.ending != ENDED_WELL)
        error_set(error, outcome.ending == ENDED_INCOMPLETE ? ERROR_SYSTEM : ERROR_INPUT,
                  "the reference does not pass in the kit; `pargrade kit %s -o FOLDER` shows why",
                  task);
    return was_tried && outcome.ending == ENDED_WELL;
}

// False if it is worth another try. A kit of files that were edited meanwhile is thrown away.
static bool make(const Maker *maker, const LoadedTask *task) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error error = {0};
    SCOPED(error_dispose) Error ignored = {0};
    KitPlace place = kit_place_of(&arena, maker->loaded, task, maker->url);
    const char *fresh = path_join(&arena, maker->folder, "new.zip"), *name = task->task->name;
    if (fs_exists(place.zip))
        return true;
    bool written = write_kit(maker, name, fresh, &error);
    if (maker->caller->interruption || course_files_have_changed(maker->loaded, task))
        return true;
    if (written && (rename(fresh, place.zip) == 0 || fail_errno(&error, "cannot write %s", fresh)))
        return true;
    notify(&maker->caller->notices, "%s has no kit to download: %s", name, error_text(&error));
    fs_write(place.refusal, bytes_of(error_text(&error)), 0666, &ignored);
    return error.kind != ERROR_SYSTEM;
}

static bool is_under_way(const Task *task) {
    const Schedule *schedule = course_schedule(task->course, task->name);
    int64_t now = clock_unix_time();
    return course_first_opening(task->course, task->name) <= now &&
           (!schedule->due || schedule->due >= now);
}

bool kits_keep(Caller *caller, const CourseFiles *loaded, const char *url, const RunOptions *run) {
    Maker maker = {caller, loaded, url, *run, folder_of(caller->arena, loaded)};
    bool *is_settled = arena_alloc(caller->arena, loaded->tasks.count * sizeof *is_settled);
    maker.run.jobs = 1;
    remove_outdated(&maker);
    for (; !caller->interruption; clock_sleep(RETRY_AFTER))
        for (int urgent = 1; urgent >= 0; urgent--)
            VEC_EACH (task, &loaded->tasks) {
                bool *settled = &is_settled[task - loaded->tasks.items];
                if (!*settled && is_under_way(task->task) == urgent)
                    *settled = make(&maker, task);
                if (caller->interruption)
                    return true;
            }
    return true;
}
