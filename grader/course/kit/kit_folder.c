// Writes a kit, where there may be an older one and a student's work.
#include "kit/kit.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "course/kit.h"
#include "kit/packing.h"
#include "kit/secrets.h"
#include "source/packer.h"
#include "source/replacing.h"

#include <sys/stat.h>

bool kit_read_record(json_t **out, const char *folder, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *path = path_join(&arena, folder, KIT_COURSE "/" KIT_RECORD);
    *out = json_load_file(path, 0, NULL);
    return (json_get_text(*out, "task") && json_is_number(json_object_get(*out, "hidden_points")) &&
            json_is_array(json_object_get(*out, "gaps"))) ||
           fail_input(error, "%s is damaged; take " KIT_COURSE "/ from a fresh kit",
                      text_shown(&arena, path));
}

static const char *nearest_existing(Arena *arena, const char *path) {
    const char *real = path_resolve(arena, path[0] ? path : ".");
    return real || !path[0] ? real : nearest_existing(arena, path_folder(arena, path));
}

static bool check_outside_course(Arena *arena, const Course *course, const char *target,
                                 Error *error) {
    const char *real = path_resolve(arena, target), *near = nearest_existing(arena, target);
    if (real && path_is_under(course->root, real))
        return fail_input(error, "%s holds the course itself; give the kit a folder of its own",
                          target);
    for (const char *const *part = TASK_PARTS; near && *part; part++)
        if (path_is_under(near, path_join(arena, course->root, *part)))
            return fail_input(error, "%s lies in the course's %s/; put the kit elsewhere", target,
                              *part);
    return true;
}

static bool check_archive(Arena *arena, const Task *task, const char *target, Error *error) {
    const char *holds[] = {path_join(arena, task->name, KIT_COURSE "/" KIT_RECORD), NULL};
    ArchiveKind kind = {arena_format(arena, "a kit of %s", task->name), holds, NULL};
    return check_may_replace(target, &kind, error);
}

bool kit_check_target(Arena *arena, const Task *task, const char *target, Error *error) {
    SCOPED(json_dispose) json_t *record = NULL;
    if (!check_outside_course(arena, task->course, target, error))
        return false;
    if (fs_exists(target) && fs_is_folder(target) == is_archive_name(target))
        return fail_input(error,
                          "%s is in the way; -o takes a folder, or a file that ends in .zip, "
                          ".tar.gz, .tgz or .tar",
                          target);
    if (is_archive_name(target))
        return check_archive(arena, task, target, error);
    if (!kit_is_at(target))
        return true;
    return kit_read_record(&record, target, error) &&
           (string_equal(json_get_text(record, "task"), task->name) ||
            fail_input(error, "%s holds the kit of %s; choose another folder", target,
                       text_shown(arena, json_get_text(record, "task"))));
}

// Somebody may have tried the solution in the old kit, and their editor may have kept a copy.
static bool check_what_stays(const StudentKit *kit, const char *folder, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Strings names = {0};
    if (!fs_list_tree(&names, &arena, folder, error))
        return false;
    VEC_EACH (name, &names) {
        SCOPED(arena_dispose) Arena own = {0};
        Draft staying = {.arena = &own};
        if (!path_is_under(*name, KIT_COURSE) && !path_is_under(*name, KIT_DEBUG) &&
            !path_is_under(*name, ".git") &&
            !(draft_copy(&staying, *name, path_join(&own, folder, *name), error) &&
              secrets_check_files(kit->task, &staying, folder, error)))
            return false;
    }
    return true;
}

static bool is_unchanged(Arena *arena, const char *folder, const char *name, const char *digest) {
    SCOPED(error_dispose) Error ignored = {0};
    const char *path = path_join(arena, folder, name);
    Digest now;
    return string_equal(path_resolve(arena, path), path) && digest_of_file(&now, path, &ignored) &&
           string_equal(now.hex, digest);
}

static void remove_with_empty_folders(Arena *arena, const char *folder, const char *name) {
    while (name[0] && remove(path_join(arena, folder, name)) == 0)
        name = path_folder(arena, name);
}

static bool remove_old_kit(Draft *draft, const char *folder, Error *error) {
    Arena *arena = draft->arena;
    SCOPED(json_dispose) json_t *record = NULL;
    if (kit_is_at(folder) && !kit_read_record(&record, folder, error))
        return false;
    json_t *files = json_object_get(record, "files"), *digest;
    const char *name;
    json_object_foreach (files, name, digest) {
        const char *path = path_join(arena, folder, name);
        if (path_stays_inside(name) && is_unchanged(arena, folder, name, json_string_value(digest)))
            remove_with_empty_folders(arena, folder, name);
        else if (fs_exists(path) && !draft_find(draft, name))
            draft_note(draft, "%s is no longer part of the kit, but was edited, so it stays.",
                       text_shown(arena, name));
    }
    const char *course = path_join(arena, folder, KIT_COURSE);
    fs_remove_tree(path_join(arena, folder, KIT_DEBUG));
    fs_remove_tree(course);
    return !fs_exists(course) || fail(error, "cannot remove the old %s", course);
}

bool kit_write(StudentKit *kit, const char *target, Error *error) {
    Draft *draft = &kit->draft, fresh = {.arena = draft->arena};
    if (is_archive_name(target))
        return draft_write_archive(draft, target, kit->task->name, 0644, error);
    const char *folder = path_resolve(draft->arena, target);
    if (folder && !(check_what_stays(kit, folder, error) && remove_old_kit(draft, folder, error)))
        return false;
    VEC_EACH (file, &draft->files) {
        struct stat status;
        if (lstat(path_join(draft->arena, target, file->name), &status) != 0)
            *VEC_ADD(draft->arena, &fresh.files) = *file;
        else if (!is_unchanged(draft->arena, folder, file->name, digest_of(file->content).hex))
            draft_note(draft,
                       "%s is somebody's own work, so it stays as it is. Read it before you hand "
                       "this folder out.",
                       file->name);
    }
    return draft_write(&fresh, target, error);
}
