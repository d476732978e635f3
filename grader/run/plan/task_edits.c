// Compares a task's files with the record of a pass.
#include "plan/task_record.h"

#include "base/fs.h"
#include "base/lexer.h"
#include "base/path.h"
#include "course/document.h"
#include "snapshot/objects.h"
#include "splice/names.h"
#include "store/results.h"

#include <string.h>

// Whatever its comments, quotes and layout.
static bool same_yaml(const Node *one, const Node *other) {
    if (!one || !other)
        return one == other;
    bool same = one->kind == other->kind && string_equal(one->text, other->text) &&
                one->items.count == other->items.count;
    for (size_t i = 0; same && i < one->items.count; i++) {
        const Node *left = one->items.items[i], *right = other->items.items[i];
        same = same_yaml(left->key, right->key) && same_yaml(left, right);
    }
    return same;
}

// The keys that say which work is graded, and how it is built and run.
static bool same_for_task(const Node *one, const Node *other, const char *task) {
    static const char *const keys[] = {"repo",     "folder", "branch", "teams",
                                       "defaults", "mpi",    "gpus"};
    const Node *left = node_get(node_get(one, "tasks"), task),
               *right = node_get(node_get(other, "tasks"), task);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (!same_yaml(node_get(one, keys[i]), node_get(other, keys[i])) ||
            !same_yaml(node_get(left, keys[i]), node_get(right, keys[i])))
            return false;
    return true;
}

static bool is_own_yaml(const char *name) {
    const char *file = path_name(name);
    return string_equal(file, "task.yaml") || string_equal(file, "tests.yaml");
}

// Whatever its comments and layout. A space has a meaning only in a directive or between two marks.
static bool same_code(Arena *arena, Bytes one, Bytes other) {
    Lexer lefts = lexer_start(arena, one), rights = lexer_start(arena, other);
    Token left = {0}, right = {0};
    for (;;) {
        Token last_left = left, last_right = right;
        bool has_left = lexer_next(&left, &lefts), has_right = lexer_next(&right, &rights);
        if (!has_left || !has_right)
            return has_left == has_right;
        bool space_matters =
            lefts.in_directive || (left.kind == TOKEN_MARK && last_left.kind == TOKEN_MARK);
        if (left.kind != right.kind || !bytes_equal(left.text, right.text) ||
            (space_matters && (left.start == last_left.end) != (right.start == last_right.end)))
            return false;
    }
}

// An absent course.yaml reads as an empty one.
static bool says_the_same(Store *store, const Task *task, const char *name, const json_t *then,
                          const json_t *now) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error ignored = {0};
    SCOPED(buf_dispose) Buf old = {0};
    SCOPED(buf_dispose) Buf new = {0};
    bool is_course = string_equal(name, "course.yaml");
    bool is_code = is_c_family(name) && !path_is_under(name, "testcases");
    const Node *old_root, *new_root;
    Digest id;
    if (!(is_course || (then && now && (is_code || is_own_yaml(name)))) ||
        (then && (!digest_parse(&id, json_string_value(json_array_get(then, 0))) ||
                  !object_read(&old, store->objects, &id, &ignored))) ||
        (now &&
         !fs_read(&new, path_join(&arena, task->course->root, name), SIZE_MAX / 2, &ignored)))
        return false;
    if (is_code)
        return same_code(&arena, buf_bytes(&old), buf_bytes(&new));
    return document_parse(&old_root, &arena, buf_bytes(&old), name, &ignored) &&
           document_parse(&new_root, &arena, buf_bytes(&new), name, &ignored) &&
           (is_course ? same_for_task(old_root, new_root, task->name)
                      : same_yaml(old_root, new_root));
}

static bool is_used(const Task *task, const char *name) {
    VEC_EACH (file, &task->supplied)
        if (string_ends_with(file->path, name))
            return true;
    VEC_EACH (run, &task->runs) {
        VEC_EACH (file, &run->files)
            if (string_ends_with(file->path, name))
                return true;
        if (run->input && string_ends_with(run->input, name))
            return true;
    }
    return false;
}

// Not the statement with its pictures, the wrong variants, or what editors leave behind.
static bool bears_on_results(const Task *task, const char *name) {
    static const char *const for_reading[] = {".md",  ".png", ".svg",     ".jpg",
                                              ".pdf", "~",    ".DS_Store"};
    SCOPED(arena_dispose) Arena arena = {0};
    if (task_record_is_of_another_task(name, task->name) ||
        path_is_under(name, arena_format(&arena, "reference/%s/wrong", task->name)))
        return false;
    for (size_t i = 0; i < COUNT_OF(for_reading); i++)
        if (string_ends_with(name, for_reading[i]) && !path_is_under(name, "testcases"))
            return is_used(task, name);
    return true;
}

// One that is among `files`, and is not the same in the other record.
static const char *find_difference(json_t *files, json_t *then, json_t *now, Store *store,
                                   const Task *task) {
    const char *name;
    const json_t *entry;
    json_object_foreach (files, name, entry) {
        const json_t *old = json_object_get(then, name), *new = json_object_get(now, name);
        if (!json_equal(json_array_get(old, 0), json_array_get(new, 0)) &&
            bears_on_results(task, name) && !says_the_same(store, task, name, old, new))
            return name;
    }
    return NULL;
}

bool task_record_find_edit(const char **out, Arena *arena, Store *store, const Task *task,
                           int64_t pass, Error *error) {
    SCOPED(json_dispose) json_t *then = NULL;
    SCOPED(json_dispose) json_t *now = json_object();
    *out = NULL;
    if (!records_files(&then, store, pass, error) ||
        (then && !task_record_describe(now, task, error)))
        return false;
    const char *name = find_difference(then, then, now, store, task);
    name = name ? name : find_difference(now, then, now, store, task);
    if (name)
        *out = arena_format(arena, "%s has changed since the task was graded", name);
    return true;
}

bool task_record_resembles(bool *out, Store *store, int64_t pass, const char *task,
                           int64_t other_pass, Error *error) {
    SCOPED(json_dispose) json_t *files = NULL;
    SCOPED(json_dispose) json_t *others = NULL;
    if (!records_files(&files, store, pass, error) ||
        !records_files(&others, store, other_pass, error))
        return false;
    size_t own = 0, found = 0;
    const char *name, *other_name;
    const json_t *entry, *other;
    json_object_foreach (files, name, entry) {
        bool is_there = false;
        if (!strchr(name, '/') || path_is_under(name, "toolchains") ||
            task_record_is_of_another_task(name, task))
            continue;
        json_object_foreach (others, other_name, other)
            is_there = is_there || json_equal(entry, other);
        own++;
        found += is_there;
    }
    *out = 2 * found >= own;
    return true;
}
