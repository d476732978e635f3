#include "bench.h"

static void put(Bench *bench, const char *path, const char *text, bool executable) {
    assert_ok(sandbox_put(bench_box(bench), path, bytes_of(text), executable, bench->error),
              bench->error);
}

static void assert_got(Bench *bench, const char *path, SandboxFileStatus status, const char *text) {
    SCOPED(buf_dispose) Buf content = {0};
    assert_int_equal(sandbox_get(&content, bench_box(bench), path, 5), status);
    assert_string_equal(buf_text(&content), text);
}

static const char *listing(Bench *bench, const char *folder, size_t limit) {
    Strings names = {0};
    Buf text = {0};
    sandbox_list(&names, bench->arena, bench_box(bench), folder, limit);
    strings_join(&text, &names, " ");
    return buf_finish(&text, bench->arena);
}

static void files_go_in_and_come_out(void **state) {
    Bench *bench = *state;
    put(bench, "work/a/b/run", "#!/bin/sh\ncat data", true);
    const char *host = scratch_write(bench->scratch, "data", "12345");
    assert_ok(sandbox_put_file(bench->box, "work/data", host, false, bench->error), bench->error);
    assert_string_equal(bench_output(bench, "a/b/run; test ! -x data && echo 6 >>data"), "12345");
    assert_got(bench, "work/data", SANDBOX_FILE_CUT, "12345");
    put(bench, "work/data", "54321", false);
    assert_got(bench, "work/data", SANDBOX_FILE_READ, "54321");
    assert_got(bench, "work/none", SANDBOX_FILE_ABSENT, "");
    assert_got(bench, "work/none/deeper", SANDBOX_FILE_ABSENT, "");
    assert_string_equal(listing(bench, "work", 9), "a/b/run data");
    assert_string_equal(listing(bench, "work", 1), "a/b/run");
    assert_string_equal(listing(bench, "work/a", 9), "b/run");
}

static void links_and_fifos_are_never_followed(void **state) {
    Bench *bench = *state;
    const char *secret = scratch_write(bench->scratch, "course/secret", "key");
    bench_output(bench, arena_format(bench->arena,
                                     "ln -s '%s' link; ln -s '%s' folder; mkfifo fifo; mkdir real",
                                     secret, path_folder(bench->arena, secret)));
    static const char *const paths[] = {"work/link", "work/folder/secret", "work/fifo",
                                        "work/real"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        assert_got(bench, paths[i], SANDBOX_FILE_IRREGULAR, "");
        assert_int_equal(sandbox_open(bench->box, paths[i]), -1);
    }
    assert_string_equal(listing(bench, "work", 9), "fifo folder link");
    assert_string_equal(listing(bench, "work/folder", 9), "");
    sandbox_clear(bench->box, "work/folder");
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        put(bench, paths[i], "new", false);
        assert_got(bench, paths[i], SANDBOX_FILE_READ, "new");
    }
    SCOPED(buf_dispose) Buf kept = {0};
    assert_ok(fs_read(&kept, secret, KIB, bench->error), bench->error);
    assert_string_equal(buf_text(&kept), "key");
}

static void closed_files_and_folders_are_still_read(void **state) {
    Bench *bench = *state;
    bench_output(bench, "mkdir a b; echo 1 >a/out; echo 2 >b/out; chmod 000 a/out a b .");
    assert_got(bench, "work/a/out", SANDBOX_FILE_READ, "1\n");
    assert_string_equal(listing(bench, "work", 9), "a/out b/out");
    bench_output(bench, "chmod 000 a b .");
    sandbox_clear(bench->box, "work");
    assert_string_equal(bench_output(bench, "ls -A"), "");
}

static void folders_of_any_depth_are_cleared(void **state) {
    Bench *bench = *state;
    bench_output(bench, "$M deep_folders 500; cd $TMPDIR; $M deep_folders 500");
    sandbox_clear(bench->box, "work");
    assert_string_equal(bench_output(bench, "ls -A; ls -A $TMPDIR"), "");
}

static void what_does_not_fit_or_belong_is_refused(void **state) {
    Bench *bench = *state;
    assert_false(sandbox_put(bench_box(bench), "work/../../x", bytes_of(""), false, bench->error));
    assert_contains(error_text(bench->error), "not a path within the sandbox");
    assert_got(bench, "../etc/passwd", SANDBOX_FILE_ABSENT, "");
    Bytes large = {arena_alloc(bench->arena, 12 * MIB + 1), 12 * MIB + 1};
    assert_false(sandbox_put(bench->box, "work/large", large, false, bench->error));
    assert_contains(error_text(bench->error), "disk limit is 12 MiB");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        BENCH_TEST(files_go_in_and_come_out),
        BENCH_TEST(links_and_fifos_are_never_followed),
        BENCH_TEST(closed_files_and_folders_are_still_read),
        BENCH_TEST(folders_of_any_depth_are_cleared),
        BENCH_TEST(what_does_not_fit_or_belong_is_refused),
    };
    return bench_main(tests, COUNT_OF(tests), true);
}
