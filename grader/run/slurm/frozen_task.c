#include "slurm/frozen_task.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"
#include "course/document.h"
#include "plan/task_record.h"
#include "store/records.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

static json_t *json_of_node(const Node *node) {
    if (node->kind == NODE_SCALAR)
        return json_text(node->text);
    json_t *value = node->kind == NODE_MAPPING ? json_object() : json_array();
    VEC_EACH (item, &node->items) {
        if (node->kind != NODE_MAPPING)
            json_array_append_new(value, json_of_node(*item));
        else if (node_get(node, (*item)->name))
            json_object_set_new(value, (*item)->name, json_of_node(*item));
    }
    return value;
}

// A course.yaml without dates, students or hosts, so that changing those disturbs no job.
static const char *course_file_for(Arena *arena, const Course *course) {
    const SlurmSettings *slurm = &course->slurm;
    SCOPED(json_dispose)
    json_t *root =
        json_pack("{ss*s{sbsb}s{sbssss*}}", "mpi", course->mpi, "gpus", "share", course->share_gpus,
                  "emulate", course->emulate_gpus, "slurm", "multi_node", slurm->multi_node,
                  "mpi_plugin", slurm->mpi_plugin, "network", slurm->network);
    VEC_EACH (mount, &slurm->mounts)
        json_array_append_new(json_put_array(json_object_get(root, "slurm"), "mounts"),
                              json_text(*mount));
    if (course->defaults && course->defaults->kind == NODE_MAPPING)
        json_object_set_new(root, "defaults", json_of_node(course->defaults));
    Buf text = {0};
    json_write(&text, root, JSON_INDENT(2));
    return buf_finish(&text, arena);
}

static bool hash_files(Hasher *hasher, const char *root, const Strings *names, Error *error) {
    VEC_EACH (name, names) {
        SCOPED(arena_dispose) Arena arena = {0};
        Digest content;
        if (!digest_of_file(&content, path_join(&arena, root, *name), error))
            return false;
        hasher_add_text(hasher, *name);
        hasher_add_text(hasher, content.hex);
    }
    return true;
}

bool digest_of_pargrade(Digest *out, Error *error) {
    static const char *const folders[] = {"libexec/pargrade", "share/pargrade/toolchains"};
    SCOPED(arena_dispose) Arena arena = {0};
    const char *prefix = path_installed(&arena, ".");
    Hasher hasher = hasher_start();
    Strings names = {0};
    strings_add(&arena, &names, "/proc/self/exe");
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (!task_record_list_folder(&names, &arena, prefix, folders[i], error))
            return false;
    if (!hash_files(&hasher, prefix, &names, error))
        return false;
    *out = hasher_finish(&hasher);
    return true;
}

// What chooses the nodes and their software.
static void hash_settings(Hasher *hasher, const SlurmSettings *slurm) {
    const char *const texts[] = {slurm->cluster, slurm->partition, slurm->gpu_partition,
                                 slurm->constraint, slurm->gres};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        hasher_add_text(hasher, texts[i]);
    hasher_add_strings(hasher, &slurm->module_path);
    hasher_add_strings(hasher, &slurm->modules);
    hasher_add_strings(hasher, &slurm->setup);
    hasher_add_number(hasher, slurm->cores);
    hasher_add_number(hasher, slurm->max_gpus);
}

void frozen_task_hash_course(Hasher *hasher, const Runner *runner) {
    SCOPED(arena_dispose) Arena arena = {0};
    hasher_add_text(hasher, course_file_for(&arena, runner->course));
    hash_settings(hasher, &runner->course->slurm);
    hasher_add_number(hasher, runner->options.unsandboxed);
    hasher_add_number(hasher, runner->options.no_shortcuts);
}

static bool digest_at(Digest *out, const char *root, const Plan *plan, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Runner *runner = plan->runner;
    Hasher hasher = hasher_start();
    Strings names = {0};
    const char *secret;
    Digest program;
    if (!task_record_list(&names, &arena, root, plan->task->name, error) ||
        !hash_files(&hasher, root, &names, error) || !digest_of_pargrade(&program, error) ||
        !records_secret(&secret, &arena, &runner->stores[SCOPE_COURSE], plan->task->name, error))
        return false;
    hasher_add_text(&hasher, program.hex);
    hasher_add_text(&hasher, secret);
    frozen_task_hash_course(&hasher, runner);
    *out = hasher_finish(&hasher);
    return true;
}

bool frozen_task_digest(Digest *out, const Plan *plan, Error *error) {
    return digest_at(out, plan->runner->course->root, plan, error);
}

const char *frozen_task_folder(Arena *arena, const char *jobs_folder, const char *digest) {
    return arena_format(arena, "%s/course-%.16s", jobs_folder, digest);
}

static bool copy_file(Arena *arena, const char *from, const char *to, Error *error) {
    SCOPED(fd_dispose) int source = open(from, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (source < 0 || fstat(source, &status) != 0)
        return fail_errno(error, "cannot read %s", from);
    if (!fs_make_folders(path_folder(arena, to), 0777, error))
        return false;
    SCOPED(fd_dispose)
    int target = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, status.st_mode & 0777);
    ssize_t count = target < 0 ? -1 : 1;
    while (count > 0)
        count = sendfile(target, source, NULL, GIB);
    return count == 0 || fail_errno(error, "cannot write %s", to);
}

// The plan was made before the class was collected, which may have taken minutes.
static bool has_the_same_runs(const Task *left, const Task *right) {
    if (left->runs.count != right->runs.count)
        return false;
    for (size_t i = 0; i < left->runs.count; i++) {
        const Run *one = &left->runs.items[i], *other = &right->runs.items[i];
        if (!string_equal(one->label, other->label) || one->points != other->points ||
            one->gpus != other->gpus || run_is_timed(one) != run_is_timed(other))
            return false;
    }
    return true;
}

static bool check_copy(const char *folder, const Plan *plan, const Digest *digest, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const Course *course;
    const Task *task;
    Digest copied;
    if (!course_load(&course, &arena, folder, error) ||
        !task_load(&task, &arena, course, plan->task->name, error))
        return fail_within(error, "the cluster's copy of %s cannot be read", plan->task->name);
    return digest_at(&copied, folder, plan, error) &&
           ((digest_equal(&copied, digest) && has_the_same_runs(task, plan->task)) ||
            fail(error, "%s was edited just now; grade again", task->name));
}

// An empty file in the copy is named by the digest of all the others.
static bool find_seal(const char **out, Arena *arena, const char *folder, Error *error) {
    Hasher hasher = hasher_start();
    Strings all = {0}, names = {0};
    if (!fs_list_tree(&all, arena, folder, error))
        return false;
    VEC_EACH (name, &all)
        if (!string_starts_with(*name, "seal-"))
            strings_add(arena, &names, *name);
    if (!hash_files(&hasher, folder, &names, error))
        return false;
    *out = arena_format(arena, "%s/seal-%s", folder, hasher_finish(&hasher).hex);
    return true;
}

bool frozen_task_check(const char *folder, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *seal;
    return find_seal(&seal, &arena, folder, error) &&
           (fs_exists(seal) ||
            fail(error, "%s, the cluster's copy of the task, is damaged; grade again", folder));
}

bool frozen_task_make(const char *folder, const Plan *plan, const Digest *digest, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const Course *course = plan->runner->course;
    const char *draft = arena_format(&arena, "%s.part", folder);
    Strings names = {0};
    SCOPED(error_dispose) Error absent = {0};
    const char *seal;
    if (frozen_task_check(folder, &absent))
        return true;
    fs_remove_tree(folder);
    fs_remove_tree(draft);
    if (!task_record_list(&names, &arena, course->root, plan->task->name, error) ||
        !fs_write(path_join(&arena, draft, "course.yaml"),
                  bytes_of(course_file_for(&arena, course)), 0640, error))
        return false;
    VEC_EACH (name, &names)
        if (!copy_file(&arena, path_join(&arena, course->root, *name),
                       path_join(&arena, draft, *name), error))
            return false;
    return check_copy(draft, plan, digest, error) && find_seal(&seal, &arena, draft, error) &&
           fs_write(seal, bytes_of(""), 0640, error) &&
           (rename(draft, folder) == 0 || fail_errno(error, "cannot write %s", folder));
}
