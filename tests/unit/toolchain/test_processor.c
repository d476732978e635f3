#include "toolchain/processor.h"

#include "check.h"

static Digest key_of(Scratch *scratch, const char *flag, const char *cpuinfo) {
    const char *path = scratch_write(scratch, "cpuinfo", cpuinfo);
    Strings flags = {0};
    Hasher hasher = hasher_start();
    strings_add_each(&scratch->arena, &flags, "-O2", flag, (char *)NULL);
    hasher_add_native_processor(&hasher, &flags, path);
    return hasher_finish(&hasher);
}

static void only_native_flags_tie_a_key_to_the_processor(void **state) {
    const char *old = "model\t: 1\ncpu MHz\t: 800\nflags\t: sse2\n\nmodel\t: 1\n";
    const char *busy = "model\t: 1\ncpu MHz\t: 3000\nflags\t: sse2\n\n";
    const char *new = "model\t: 1\ncpu MHz\t: 800\nflags\t: sse2 avx512f\n\n";
    const char *native = "-Xcompiler=-march=native,-O3";
    assert_string_equal(key_of(*state, native, old).hex, key_of(*state, native, busy).hex);
    assert_string_not_equal(key_of(*state, native, old).hex, key_of(*state, native, new).hex);
    assert_string_equal(key_of(*state, "-mavx", old).hex, key_of(*state, "-mavx", new).hex);
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRATCH_TEST(only_native_flags_tie_a_key_to_the_processor)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
