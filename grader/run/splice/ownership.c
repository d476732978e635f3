#include "splice/ownership.h"

#include "base/path.h"
#include "splice/names.h"
#include "splice/narrow.h"

#include <fnmatch.h>
#include <string.h>

const SubmitFile *submit_named(const Task *task, const char *path) {
    VEC_EACH (submit, &task->submit)
        if (!compare_names(path_name(path), path_name(submit->name)))
            return submit;
    return NULL;
}

static const Footprint *own_footprint(const Task *task) {
    if (task->course)
        VEC_EACH (print, &task->course->footprints)
            if (string_equal(print->task, task->name))
                return print;
    return NULL;
}

// The tasks whose work may lie in the same repository.
static Footprints neighbours_of(Arena *arena, const Task *task) {
    const Footprint *own = own_footprint(task);
    Footprints others = {0};
    if (own)
        VEC_EACH (print, &task->course->footprints)
            if (print != own && string_equal(print->repo, own->repo))
                *VEC_ADD(arena, &others) = *print;
    return others;
}

static const char *steps_as_letters(Arena *arena, const char *folder) {
    return arena_format(arena, "/%s/", letters_of(arena, path_tidy(arena, folder)));
}

// Where `folder` last ends among `steps`, or `least` if that is further on.
static size_t reach_of(Arena *arena, const char *steps, const char *folder, size_t least) {
    const char *wanted = steps_as_letters(arena, folder);
    for (const char *at = steps; folder[0] && (at = strstr(at, wanted)); at++)
        if ((size_t)(at - steps) + strlen(wanted) > least)
            least = (size_t)(at - steps) + strlen(wanted);
    return least;
}

static size_t reach_of_task(Arena *arena, const char *steps, const Footprint *print) {
    size_t reach = reach_of(arena, steps, print->task, 0);
    VEC_EACH (folder, &print->folders)
        reach = reach_of(arena, steps, *folder, reach);
    return reach;
}

static bool asks_for(const Footprint *print, const char *path) {
    VEC_EACH (answer, &print->answers)
        if (!compare_names(*answer, path_name(path)))
            return true;
    return false;
}

static bool is_named_for(Arena *arena, const Task *task, const Footprint *other, const char *path) {
    const char *stem = stem_letters(arena, path);
    bool fits = string_equal(stem, letters_of(arena, other->task));
    VEC_EACH (answer, &other->answers)
        fits |= string_equal(stem, stem_letters(arena, *answer));
    VEC_EACH (submit, &task->submit)
        fits &= !string_equal(stem, stem_letters(arena, submit->name));
    return asks_for(other, path) || (fits && !string_equal(stem, letters_of(arena, task->name)));
}

bool is_named_for_other_task(const HandInFiles *hand_in, const char *path) {
    SCOPED(arena_dispose) Arena scratch = {0};
    Footprints others = neighbours_of(&scratch, hand_in->task);
    VEC_EACH (other, &others)
        if (is_named_for(&scratch, hand_in->task, other, path))
            return true;
    return false;
}

static bool is_companion(Arena *arena, const HandInFiles *hand_in, const Footprint *other,
                         const char *path) {
    bool fits = false, has_answer = false;
    VEC_EACH (pattern, &other->companions)
        fits |= fnmatch(*pattern, path_name(path), 0) == 0;
    VEC_EACH (answer, &other->answers)
        has_answer |= fits && snapshot_find(hand_in->snapshot,
                                            path_join(arena, path_folder(arena, path), *answer));
    return has_answer && !resembles_answer(hand_in->task, hand_in->task->submit.items, path);
}

// The innermost folder that is some task's decides. One that was named for this hand-in is not
// another task's. A file that only this task asks for is this task's wherever it lies.
Owner owner_of(const HandInFiles *hand_in, const char *path) {
    SCOPED(arena_dispose) Arena scratch = {0};
    const Task *task = hand_in->task;
    const SubmitFile *submit = submit_named(task, path);
    const char *steps = steps_as_letters(&scratch, submit ? base_folder(&scratch, path, submit)
                                                          : path_folder(&scratch, path));
    const Footprint *print = own_footprint(task);
    size_t own = reach_of_task(&scratch, steps, print ? print : &(Footprint){.task = task->name});
    own = reach_of(&scratch, steps, task->folder ? task->folder : "", own);
    size_t named = reach_of(&scratch, steps, hand_in->within, own);
    bool is_own = own > 0, is_claimed = false;
    Footprints others = neighbours_of(&scratch, task);
    VEC_EACH (other, &others) {
        size_t reach = reach_of_task(&scratch, steps, other);
        if (reach > named && (!submit || asks_for(other, path)))
            return OWNER_OTHER_TASK;
        is_own &= reach < own;
        is_claimed |= !submit && (is_named_for(&scratch, task, other, path) ||
                                  is_companion(&scratch, hand_in, other, path));
    }
    return is_own ? OWNER_THIS_TASK : is_claimed ? OWNER_OTHER_TASK : OWNER_UNKNOWN;
}
