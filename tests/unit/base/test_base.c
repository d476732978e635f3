#include "base/fs.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "base/units.h"

#include "check.h"

#include <string.h>
#include <unistd.h>

static void escaping_leaves_only_safe_text(void **state) {
    (void)state;
    SCOPED(buf_dispose) Buf out = {0};
    static const char raw[] = "a\0\x1b[2J\xff\xc3\xa9\xc2\x9b\n";
    text_escape(&out, (Bytes){raw, sizeof raw - 1}, SIZE_MAX);
    assert_string_equal(buf_text(&out), "a\\x00\\x1b[2J\\xff\xc3\xa9\\xc2\\x9b\n");
}

static void saved_encodings_read_alike(void **state) {
    (void)state;
    const Bytes saved[] = {
        {"Zo\xc3\xab", 4},           {"\xef\xbb\xbfZo\xc3\xab", 7}, {"Zo\xeb", 3},
        {"\xff\xfeZ\0o\0\xeb\0", 8}, {"\xfe\xff\0Z\0o\0\xeb", 8},   {"Z\0o\0\xeb\0", 6}};
    for (size_t i = 0; i < COUNT_OF(saved); i++) {
        SCOPED(buf_dispose) Buf out = {0};
        text_decode(&out, saved[i], CODE_PAGE_WINDOWS);
        assert_string_equal(buf_text(&out), "Zo\xc3\xab");
    }
}

static void assert_decoded(Bytes saved, CodePage page, Bytes text) {
    SCOPED(buf_dispose) Buf out = {0};
    text_decode(&out, saved, page);
    if (!bytes_equal(buf_bytes(&out), text))
        fail_msg("\"%s\" was read as \"%s\"", text.data, buf_text(&out));
}

static void one_odd_letter_does_not_change_the_script(void **state) {
    (void)state;
    assert_decoded(bytes_of("id\nm\xFCller\n"), CODE_PAGE_WINDOWS, bytes_of("id\nmüller\n"));
    assert_decoded(bytes_of("\x8Aimon \x80"), CODE_PAGE_WINDOWS, bytes_of("Šimon €"));
    assert_decoded(bytes_of("S\xF8ren"), CODE_PAGE_ZIP, bytes_of("Søren"));
    assert_decoded(bytes_of("S\x9Bren Wei\xE1"), CODE_PAGE_ZIP, bytes_of("Søren Weiß"));
    assert_decoded(bytes_of("\"caf\xE9\""), CODE_PAGE_NONE, bytes_of("\"caf\xE9\""));
}

static void stray_nuls_are_not_utf16(void **state) {
    (void)state;
    const Bytes texts[] = {{"7\0", 2}, {"a\0bc", 4}, {"x\0y\0z\0 1 2 3 4\n", 15}, {"\0\0\0\0", 4}};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_decoded(texts[i], CODE_PAGE_WINDOWS, texts[i]);
}

static void utf8_may_hold_nuls(void **state) {
    (void)state;
    assert_true(utf8_is_valid((Bytes){"\0\xC3\xA9\0", 4}));
    const Bytes invalid[] = {{"\0\xC3", 2}, {"\xC3\0", 2}, {"\xC0\x80", 2}, {"\xED\xA0\x80", 3}};
    for (size_t i = 0; i < COUNT_OF(invalid); i++)
        assert_false(utf8_is_valid(invalid[i]));
}

static void suggests_only_near_words(void **state) {
    (void)state;
    const char *const keys[] = {"tolerance", "table", "ranks"};
    assert_string_equal(text_closest("tolerence", keys, 3), "tolerance");
    assert_string_equal(text_closest("Tabel", keys, 3), "table");
    assert_null(text_closest("colour", keys, 3));
}

static void reads_units(void **state) {
    (void)state;
    double seconds;
    size_t bytes;
    assert_true(parse_duration(&seconds, "1.5 min") && seconds == 90);
    assert_true(parse_size(&bytes, "1GiB") && bytes == GIB);
    assert_true(parse_size(&bytes, "100 MB") && bytes == 100000000);
    assert_false(parse_size(&bytes, "512"));
    assert_false(parse_duration(&seconds, "-1s"));
    assert_false(parse_number(&seconds, "nan"));
    assert_false(parse_number(&seconds, "0x10"));
}

static void hashes_fields_apart(void **state) {
    (void)state;
    Digest known = digest_of(bytes_of("abc"));
    assert_string_equal(known.hex,
                        "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    Hasher first = hasher_start(), second = hasher_start();
    hasher_add_text(&first, "ab");
    hasher_add_text(&first, "c");
    hasher_add_text(&second, "a");
    hasher_add_text(&second, "bc");
    Digest left = hasher_finish(&first), right = hasher_finish(&second);
    assert_false(digest_equal(&left, &right));
}

static void removing_a_tree_spares_what_it_links_to(void **state) {
    Scratch *scratch = *state;
    const char *kept = scratch_write(scratch, "kept/file", "x");
    const char *doomed = path_folder(&scratch->arena, scratch_write(scratch, "doomed/file", "x"));
    assert_int_equal(symlink("../kept", path_join(&scratch->arena, doomed, "link")), 0);
    fs_remove_tree(doomed);
    assert_false(fs_exists(doomed));
    assert_true(fs_exists(kept));
}

static void paths_that_climb_are_told_apart(void **state) {
    (void)state;
    assert_true(path_stays_inside("a/..b/c.."));
    const char *const outside[] = {"", "/a", "..", "../a", "a/../../b", "a/.."};
    for (size_t i = 0; i < COUNT_OF(outside); i++)
        assert_false(path_stays_inside(outside[i]));
}

static void a_tool_that_hangs_is_ended(void **state) {
    Scratch *scratch = *state;
    SCOPED(buf_dispose) Buf out = {0};
    const char *const echo[] = {"echo", "hi", NULL}, *const hang[] = {"sleep", "600", NULL};
    assert_ok(process_capture(&out, echo, NULL, 60, &scratch->error), &scratch->error);
    assert_string_equal(buf_text(&out), "hi\n");
    assert_false(process_capture(&out, hang, NULL, 0.05, &scratch->error));
    assert_contains(error_text(&scratch->error), "no answer within");
}

static void an_arena_gives_zeroed_and_aligned_memory_that_nothing_else_has(void **state) {
    enum { COUNT = 1200 };
    SCOPED(arena_dispose) Arena arena = {0};
    Arena other = {0};
    unsigned char *given[COUNT];
    (void)state;
    for (size_t size = 0; size < COUNT; size++) {
        given[size] = arena_alloc(size % 2 ? &arena : &other, size);
        assert_int_equal((uintptr_t)given[size] % _Alignof(max_align_t), 0);
        for (size_t i = 0; i < size; i++)
            assert_int_equal(given[size][i], 0);
        memset(given[size], (int)(size % 255 + 1), size);
        if (size % 100 == 0)
            arena_take_over(&arena, &other);
    }
    arena_take_over(&arena, &other);
    arena_dispose(&other);
    for (size_t size = 0; size < COUNT; size++)
        for (size_t i = 0; i < size; i++)
            assert_int_equal(given[size][i], size % 255 + 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_arena_gives_zeroed_and_aligned_memory_that_nothing_else_has),
        cmocka_unit_test(escaping_leaves_only_safe_text),
        cmocka_unit_test(saved_encodings_read_alike),
        cmocka_unit_test(one_odd_letter_does_not_change_the_script),
        cmocka_unit_test(stray_nuls_are_not_utf16),
        cmocka_unit_test(utf8_may_hold_nuls),
        cmocka_unit_test(suggests_only_near_words),
        cmocka_unit_test(reads_units),
        cmocka_unit_test(hashes_fields_apart),
        cmocka_unit_test(paths_that_climb_are_told_apart),
        SCRATCH_TEST(removing_a_tree_spares_what_it_links_to),
        SCRATCH_TEST(a_tool_that_hangs_is_ended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
