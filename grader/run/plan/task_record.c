#include "plan/task_record.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"
#include "snapshot/objects.h"
#include "store/results.h"

#include <sys/stat.h>
#include <unistd.h>

// A larger file is noted by its digest alone.
static const size_t LARGEST_KEPT = 64 * MIB;

static bool is_an_editors_note(const char *path) {
    return path_name(path)[0] == '.' && string_starts_with(path_extension(path), ".sw");
}

bool task_record_list_folder(Strings *out, Arena *arena, const char *root, const char *folder,
                             Error *error) {
    Strings names = {0};
    const char *path = path_join(arena, root, folder);
    if (fs_is_folder(path) && !fs_list_tree(&names, arena, path, error))
        return false;
    VEC_EACH (name, &names)
        if (!is_an_editors_note(*name))
            *VEC_ADD(arena, out) = path_join(arena, folder, *name);
    return true;
}

bool task_record_list(Strings *out, Arena *arena, const char *root, const char *task,
                      Error *error) {
    static const char *const parts[] = {"scaffolds", "testcases", "reference"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (!task_record_list_folder(out, arena, root, path_join(arena, parts[i], task), error))
            return false;
    return task_record_list_folder(out, arena, root, "toolchains", error);
}

// A file that cannot be read has no part in a grade either.
bool task_record_describe(json_t *out, const Task *task, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error ignored = {0};
    const Course *course = task->course;
    Strings names = {0};
    if (!task_record_list(&names, &arena, course->root, task->name, error))
        return false;
    strings_add(&arena, &names, "course.yaml");
    // course.yaml may name them.
    VEC_EACH (other, &course->task_names)
        strings_add(&arena, &names, arena_format(&arena, "scaffolds/%s/task.yaml", *other));
    VEC_EACH (name, &names) {
        const char *path = path_join(&arena, course->root, *name);
        Digest content;
        if (fs_is_file(path) && digest_of_file(&content, path, &ignored))
            json_object_set_new(out, *name,
                                json_pack("[sb]", content.hex, access(path, X_OK) == 0));
    }
    return true;
}

static bool digest_in(Digest *out, const json_t *entry) {
    return digest_parse(out, json_string_value(json_array_get(entry, 0)));
}

static bool keep_file(ObjectBatch *batch, const char *root, const char *name, const json_t *entry,
                      Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(buf_dispose) Buf content = {0};
    const char *path = path_join(&arena, root, name);
    struct stat status;
    Digest id;
    if (!digest_in(&id, entry) || object_is_sound(batch->objects, &id) ||
        stat(path, &status) != 0 || (size_t)status.st_size > LARGEST_KEPT)
        return true;
    SCOPED(object_writer_dispose) ObjectWriter writer = object_writer_start(batch);
    return fs_read(&content, path, LARGEST_KEPT, error) &&
           object_writer_add(&writer, buf_bytes(&content), error) &&
           object_writer_finish(&id, &writer, error);
}

bool task_record_keep(Store *store, const char *scratch, const Task *task, int64_t pass,
                      Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(json_dispose) json_t *files = json_object();
    SCOPED(error_dispose) Error unlisted = {0};

    ObjectBatch batch = {.objects = store->objects,
                         .staging = path_join(&arena, scratch, "task-record")};
    // A link that loops in a folder which no test uses must not stop a class's grading.
    if (!task_record_describe(files, task, &unlisted))
        return true;
    if (!fs_make_folders(batch.staging, 0777, error) ||
        !fs_make_folders(batch.objects, 0777, error))
        return false;
    for (void *at = json_object_iter(files); at; at = json_object_iter_next(files, at))
        if (!keep_file(&batch, task->course->root, json_object_iter_key(at),
                       json_object_iter_value(at), error))
            return false;
    return (!batch.staged || object_batch_publish(&batch, error)) &&
           records_set_files(store, pass, files, error);
}

typedef struct {
    const char *root, *folder, *objects;
    json_t *today;
} Restoring;

static bool restore_file(const Restoring *restoring, const char *name, json_t *entry,
                         Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(buf_dispose) Buf content = {0};
    Digest id;
    if (!digest_in(&id, entry) || !path_stays_inside(name))
        return fail(error, "the record of the task is damaged");
    bool read =
        json_equal(entry, json_object_get(restoring->today, name))
            ? fs_read(&content, path_join(&arena, restoring->root, name), SIZE_MAX / 2, error)
            : object_read(&content, restoring->objects, &id, error);
    return read ? fs_write(path_join(&arena, restoring->folder, name), buf_bytes(&content),
                           json_is_true(json_array_get(entry, 1)) ? 0755 : 0644, error)
                : fail_within(error, "%s has changed, and no copy of it can be read", name);
}

bool task_record_is_of_another_task(const char *name, const char *task) {
    SCOPED(string_dispose) char *own = xformat("scaffolds/%s", task);
    return path_is_under(name, "scaffolds") && !path_is_under(name, own);
}

static bool all_are_in(json_t *files, json_t *others, const Task *task) {
    for (void *at = json_object_iter(files); at; at = json_object_iter_next(files, at))
        if (!task_record_is_of_another_task(json_object_iter_key(at), task->name) &&
            !json_equal(json_object_iter_value(at),
                        json_object_get(others, json_object_iter_key(at))))
            return false;
    return true;
}

bool task_record_restore(RecordState *state, const char *folder, Store *store, const Task *task,
                         int64_t pass, Error *error) {
    SCOPED(json_dispose) json_t *then = NULL;
    SCOPED(json_dispose) json_t *today = json_object();
    if (!records_files(&then, store, pass, error) || !task_record_describe(today, task, error))
        return false;
    *state = !then                                                            ? RECORD_NONE
             : all_are_in(then, today, task) && all_are_in(today, then, task) ? RECORD_AS_NOW
                                                                              : RECORD_DIFFERS;
    json_t *files = then ? then : today;
    Restoring restoring = {task->course->root, folder, store->objects, today};
    for (void *at = json_object_iter(files); at; at = json_object_iter_next(files, at))
        if (!restore_file(&restoring, json_object_iter_key(at), json_object_iter_value(at), error))
            return false;
    return true;
}
