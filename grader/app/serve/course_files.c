#include "app/serve/course_files.h"

#include "app/class/fingerprint.h"
#include "base/fs.h"
#include "base/path.h"

static Digest settings_now(const Course *course) {
    Hasher hasher = hasher_start();
    fingerprint_class(&hasher, course->root, NULL, NULL, NULL);
    return hasher_finish(&hasher);
}

static Digest task_now(const Course *course, const char *name) {
    Hasher hasher = hasher_start();
    fingerprint_task(&hasher, course->root, name);
    return hasher_finish(&hasher);
}

static bool add_task(CourseFiles *loaded, const char *name, const CourseFiles *former,
                     Error *error) {
    SCOPED(error_dispose) Error fault = {0};
    LoadedTask entry = {.files = task_now(loaded->course, name)};
    if (task_load(&entry.task, &loaded->arena, loaded->course, name, &fault))
        *VEC_ADD(&loaded->arena, &loaded->tasks) = entry;
    else if (former && course_files_find(former, name))
        return fail_input(error, "%s", error_text(&fault));
    else
        strings_add(&loaded->arena, &loaded->faults, error_text(&fault));
    return true;
}

bool course_files_load(CourseFiles *out, const char *folder, const CourseFiles *former,
                       Error *error) {
    *out = (CourseFiles){0};
    bool read = course_load(&out->course, &out->arena, folder, error);
    if (read)
        out->settings = settings_now(out->course);
    for (size_t i = 0; read && i < out->course->task_names.count; i++)
        read = add_task(out, out->course->task_names.items[i], former, error);
    if (!read)
        course_files_dispose(out);
    return read;
}

void course_files_dispose(CourseFiles *loaded) {
    arena_dispose(&loaded->arena);
    *loaded = (CourseFiles){0};
}

const LoadedTask *course_files_find(const CourseFiles *loaded, const char *task) {
    VEC_EACH (entry, &loaded->tasks)
        if (string_equal(entry->task->name, task))
            return entry;
    return NULL;
}

bool course_files_have_changed(const CourseFiles *loaded, const LoadedTask *task) {
    Digest settings = settings_now(loaded->course),
           files = task_now(loaded->course, task->task->name);
    return !digest_equal(&settings, &loaded->settings) || !digest_equal(&files, &task->files);
}

Digest course_files_fingerprint(const CourseFiles *loaded, const Strings *rosters) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error ignored = {0};
    const Course *course = loaded->course;
    Hasher hasher = hasher_start();
    Strings tasks = {0};
    fs_list(&tasks, &arena, path_join(&arena, course->root, "scaffolds"), &ignored);
    VEC_EACH (task, &tasks) {
        fingerprint_task(&hasher, course->root, *task);
        fingerprint_class(&hasher, course->root, course, *task, NULL);
    }
    VEC_EACH (roster, rosters)
        fingerprint_class(&hasher, course->root, NULL, NULL, *roster);
    return hasher_finish(&hasher);
}

bool file_watch_has_news(FileWatch *watch, Digest now) {
    bool has_news = digest_equal(&now, &watch->seen) && !digest_equal(&now, &watch->taken);
    watch->seen = now;
    watch->taken = has_news ? now : watch->taken;
    return has_news;
}
