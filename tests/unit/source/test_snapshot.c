#include "base/fs.h"
#include "base/path.h"
#include "snapshot/objects.h"
#include "source/fetch.h"

#include "check.h"

#include <unistd.h>

static const char *objects_of(Scratch *scratch) {
    return path_join(&scratch->arena, scratch->folder, "objects");
}

static Snapshot take(Scratch *scratch) {
    FetchRequest request = {.location = path_join(&scratch->arena, scratch->folder, "work"),
                            .objects = objects_of(scratch)};
    Fetch fetch = source_fetch(&scratch->arena, &request);
    assert_int_equal(fetch.outcome, FETCH_OK);
    Snapshot snapshot;
    assert_ok(snapshot_open(&snapshot, &scratch->arena, request.objects, &fetch.snapshot,
                            &scratch->error),
              &scratch->error);
    return snapshot;
}

static void store(Scratch *scratch, const Digest *id, Bytes content) {
    const char *path = object_path(&scratch->arena, objects_of(scratch), id);
    assert_ok(fs_write(path, content, 0444, &scratch->error), &scratch->error);
}

static void test_find_and_read(void **state) {
    Scratch *scratch = *state;
    scratch_write(scratch, "work/a/b", "inner");
    scratch_write(scratch, "work/a.c", "");
    scratch_write(scratch, "work/\xff\n", "odd");
    Snapshot snapshot = take(scratch);
    scratch_write(scratch, "work/a/b", "changed since");
    assert_null(snapshot_find(&snapshot, "a"));
    SCOPED(buf_dispose) Buf text = {0};
    static const char *const paths[] = {"a.c", "a/b", "\xff\n"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const SnapshotEntry *entry = snapshot_find(&snapshot, paths[i]);
        assert_ptr_equal(entry, &snapshot.entries.items[i]);
        assert_ok(snapshot_read(&text, &snapshot, entry, &scratch->error), &scratch->error);
    }
    assert_string_equal(buf_text(&text), "innerodd");
}

// Courses keep manifests for good, so this must not change without a new version.
static void test_the_stored_format(void **state) {
    static const char manifest[] =
        "pargrade snapshot 1 tree\n"
        "file\0003\0ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad\0a.c\0"
        "bad-link\0000\0nowhere\0b.c";
    Scratch *scratch = *state;
    scratch_write(scratch, "work/a.c", "abc");
    assert_int_equal(symlink("nowhere", path_join(&scratch->arena, scratch->folder, "work/b.c")),
                     0);
    Snapshot snapshot = take(scratch);
    Digest expected = digest_of((Bytes){manifest, sizeof manifest});
    assert_string_equal(snapshot.id.hex, expected.hex);
}

static void test_another_format_is_not_guessed_at(void **state) {
    static const char escapes[] = "pargrade snapshot 1 tree\nsubmodule\0000\0\0../a";
    const Bytes manifests[] = {bytes_of("pargrade snapshot 2 tree\n"),
                               bytes_of("pargrade snapshot 1 tree\nfile"),
                               {escapes, sizeof escapes}};
    Scratch *scratch = *state;
    for (size_t i = 0; i < COUNT_OF(manifests); i++) {
        Digest id = digest_of(manifests[i]);
        Snapshot snapshot;
        store(scratch, &id, manifests[i]);
        assert_false(
            snapshot_open(&snapshot, &scratch->arena, objects_of(scratch), &id, &scratch->error));
        assert_contains(error_text(&scratch->error), "not a snapshot that this pargrade reads");
    }
}

static void test_damage_is_noticed_and_healed(void **state) {
    Scratch *scratch = *state;
    scratch_write(scratch, "work/a.c", "right");
    Snapshot snapshot = take(scratch), again;
    const SnapshotEntry *entry = snapshot.entries.items;
    store(scratch, &entry->content, bytes_of("wrong"));
    store(scratch, &snapshot.id, bytes_of(""));
    SCOPED(buf_dispose) Buf text = {0};
    assert_false(
        snapshot_open(&again, &scratch->arena, snapshot.objects, &snapshot.id, &scratch->error));
    assert_false(snapshot_read(&text, &snapshot, entry, &scratch->error));
    assert_int_equal(scratch->error.kind, ERROR_SYSTEM);
    assert_contains(error_text(&scratch->error), "is damaged");
    again = take(scratch);
    assert_ok(snapshot_read(&text, &again, entry, &scratch->error), &scratch->error);
    assert_string_equal(buf_text(&text), "right");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(test_find_and_read),
        SCRATCH_TEST(test_the_stored_format),
        SCRATCH_TEST(test_another_format_is_not_guessed_at),
        SCRATCH_TEST(test_damage_is_noticed_and_healed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
