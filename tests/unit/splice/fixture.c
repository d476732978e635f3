#include "base/fs.h"
#include "base/path.h"
#include "base/process.h"

#include "fixture.h"

#include <stdlib.h>
#include <string.h>

static const char *write_in_new_folder(Fixture *fixture, const char *name, const char *text) {
    char *folder = NULL;
    Scratch *scratch = fixture->scratch;
    assert_ok(fs_make_temporary(&folder, fixture->arena, scratch->folder, "part", &scratch->error),
              &scratch->error);
    return text ? scratch_write(scratch, path_join(fixture->arena, folder, name), text) : folder;
}

void add_submit(Fixture *fixture, const char *name, const char *head, const char *foot) {
    Arena *arena = fixture->arena;
    const char *head_name = arena_format(arena, "head%s", path_extension(name));
    const char *foot_name = arena_format(arena, "foot%s", path_extension(name));
    *VEC_ADD(arena, &fixture->task.submit) =
        (SubmitFile){name, head ? write_in_new_folder(fixture, head_name, head) : NULL,
                     foot ? write_in_new_folder(fixture, foot_name, foot) : NULL};
}

Fixture *fixture_new(void **state, const char *submit, const char *head, const char *foot) {
    Scratch *scratch = *state;
    Fixture *fixture = arena_alloc(&scratch->arena, sizeof *fixture);
    fixture->scratch = scratch;
    fixture->arena = &scratch->arena;
    fixture->task.name = "max-pooling";
    fixture->task.language = string_ends_with(submit, ".c") ? "c" : "c++";
    fixture->snapshot.objects = path_join(fixture->arena, scratch->folder, "objects");
    add_submit(fixture, submit, head, foot);
    return fixture;
}

void supply(Fixture *fixture, const char *name, const char *text) {
    *VEC_ADD(fixture->arena, &fixture->task.supplied) =
        (TaskFile){name, write_in_new_folder(fixture, name, text)};
}

void set_starter(Fixture *fixture, const char *text) {
    Variant starter = {.name = "starter", .path = write_in_new_folder(fixture, "starter.c", text)};
    fixture->task.starter = arena_copy(fixture->arena, &starter, sizeof starter);
}

static int compare_entries(const void *left, const void *right) {
    return strcmp(((const SnapshotEntry *)left)->path, ((const SnapshotEntry *)right)->path);
}

SnapshotEntry *put_bytes(Fixture *fixture, const char *path, Bytes content) {
    Snapshot *snapshot = &fixture->snapshot;
    SnapshotEntry entry = {.path = path, .content = digest_of(content), .size = content.size};
    assert_ok(fs_write(snapshot_object_path(fixture->arena, snapshot, &entry), content, 0644,
                       &fixture->scratch->error),
              &fixture->scratch->error);
    SnapshotEntry *old = (SnapshotEntry *)snapshot_find(snapshot, path);
    *(old ? old : VEC_ADD(fixture->arena, &snapshot->entries)) = entry;
    qsort(snapshot->entries.items, snapshot->entries.count, sizeof entry, compare_entries);
    return (SnapshotEntry *)snapshot_find(snapshot, path);
}

SnapshotEntry *put(Fixture *fixture, const char *path, const char *text) {
    return put_bytes(fixture, path, bytes_of(text));
}

void put_special(Fixture *fixture, const char *path, EntryKind kind) {
    *put(fixture, path, "") = (SnapshotEntry){.path = path, .kind = kind, .target = "/elsewhere"};
}

const Spliced *spliced(Fixture *fixture) {
    assert_ok(splice_hand_in(&fixture->spliced, fixture->arena, &fixture->task, &fixture->snapshot,
                             fixture->within, &fixture->scratch->error),
              &fixture->scratch->error);
    return &fixture->spliced;
}

const char *check_status(Fixture *fixture, SpliceStatus status, const char *file, int line) {
    const Spliced *result = spliced(fixture);
    if (result->status != status) {
        print_error("status %d, not %d: %s\n", result->status, status,
                    result->message ? result->message : "ready");
        _fail(file, line);
    }
    return result->message;
}

static Bytes content_of(Fixture *fixture, const TreeFile *file) {
    if (!file->host_path)
        return file->content;
    Buf text = {0};
    assert_ok(fs_read(&text, file->host_path, SIZE_MAX / 2, &fixture->scratch->error),
              &fixture->scratch->error);
    size_t size = text.size;
    return (Bytes){buf_finish(&text, fixture->arena), size};
}

const char *tree_text(Fixture *fixture, const char *path) {
    VEC_EACH (file, &fixture->spliced.files)
        if (string_equal(file->path, path))
            return content_of(fixture, file).data;
    return "(not in the tree)";
}

const char *sorted(Fixture *fixture, const Strings *list) {
    Strings copy = {0};
    strings_add_all(fixture->arena, &copy, list);
    strings_sort(&copy);
    Buf text = {0};
    strings_join(&text, &copy, " ");
    return buf_finish(&text, fixture->arena);
}

const char *tree_paths(Fixture *fixture) {
    Strings paths = {0};
    VEC_EACH (file, &fixture->spliced.files)
        strings_add(fixture->arena, &paths, file->path);
    return sorted(fixture, &paths);
}

const char *in_tree(Fixture *fixture, const char *command) {
    Arena *arena = fixture->arena;
    Error *error = &fixture->scratch->error;
    assert_ready(fixture);
    const char *root = write_in_new_folder(fixture, "", NULL);
    VEC_EACH (file, &fixture->spliced.files)
        assert_ok(
            fs_write(path_join(arena, root, file->path), content_of(fixture, file), 0644, error),
            error);
    const char *script = arena_format(arena, "cd \"$0\" && { %s; } 2>&1; true", command);
    const char *argv[] = {"/bin/sh", "-c", script, path_join(arena, root, fixture->spliced.folder),
                          NULL};
    const char *environment[] = {"PATH=/usr/local/bin:/usr/bin:/bin", "LC_ALL=C", NULL};
    Buf output = {0};
    assert_ok(process_capture(&output, argv, environment, 300, error), error);
    return buf_finish(&output, arena);
}

const char *build_and_run(Fixture *fixture) {
    assert_ready(fixture);
    return in_tree(fixture,
                   arena_format(fixture->arena, "%s -iquote . -idirafter . -Wcomment %s && ./a.out",
                                string_equal(fixture->task.language, "c") ? "gcc" : "g++",
                                sorted(fixture, &fixture->spliced.units)));
}
