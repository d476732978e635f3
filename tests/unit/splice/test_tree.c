#include "base/units.h"

#include "fixture.h"

#include <string.h>

static const char PRINTS_VALUE[] = "int main(void) { printf(\"%d\", VALUE); }\n";

static Fixture *printing_task(void **state) {
    return fixture_new(state, "answer.c", "#include <stdio.h>\n", PRINTS_VALUE);
}

static void holds_only_what_is_included(void **state) {
    Fixture *fixture = printing_task(state);
    put(fixture, "hw1/src/answer.c",
        "#include \"../include/a.h\"\n#include <local.h>\n// #include \"no.h\"\n#if 0\n#include "
        "\"no.h\"\n#endif\n");
    put(fixture, "hw1/include/a.h", "#include \"./../include/B.h\"\n");
    put(fixture, "hw1/include/b.h", "enum { VALUE = 4 };\n#warning here\n");
    put(fixture, "hw1/include/a.h.gch", "stale");
    put(fixture, "hw1/src/local.h", "");
    put(fixture, "hw1/src/no.h", "");
    put(fixture, "hw1/src/out.txt", "an old output");
    put_special(fixture, "vendor", ENTRY_SUBMODULE);
    assert_contains(build_and_run(fixture), "../include/./../include/B.h:2:2: warning");
    assert_string_equal(tree_paths(fixture),
                        "hw1/include/B.h hw1/include/a.h hw1/src/answer.c hw1/src/local.h");
    assert_true(strings_contain(&fixture->spliced.student_names, "../include/../include/B.h"));
    assert_string_equal(sorted(fixture, &fixture->spliced.units), "answer.c");
    assert_string_equal(sorted(fixture, &fixture->spliced.scaffold_names), "foot.c head.c");
}

static void finds_a_header_that_needed_a_flag_at_home(void **state) {
    Fixture *fixture = printing_task(state);
    put(fixture, "hw1/src/answer.c", "#include \"a.h\"\n#include \"math.h\"\n");
    put(fixture, "hw1/include/a.h", "#include \"b.h\"\n");
    put(fixture, "hw1/include/b.h", "enum { VALUE = 4 };");
    put(fixture, "hw2/a.h", "#error another homework");
    put(fixture, "hw2/math.h", "#error another homework");
    assert_string_equal(build_and_run(fixture), "4");
}

static void computed_includes_find_their_files(void **state) {
    Fixture *fixture = printing_task(state);
    put(fixture, "hw/answer.c",
        "#define TEXT(x) #x\n#define FAR \"../far.txt\"\n#include FAR\n#include TEXT(near.h)\n");
    put(fixture, "far.txt", "enum { FAR_VALUE = 2 };");
    put(fixture, "hw/near.h", "enum { VALUE = FAR_VALUE + 1 };");
    assert_string_equal(build_and_run(fixture), "3");
}

static void unrelated_changes_are_no_new_attempt(void **state) {
    Fixture *fixture = printing_task(state), *moved = printing_task(state);
    put(fixture, "hw1/answer.c", "#include \"a.h\"\n");
    put(fixture, "hw1/a.h", "int VALUE;");
    Spliced first = *spliced(fixture);
    put(fixture, "hw1/README.md", "new");
    put(fixture, "hw2/other.c", "new");
    assert_string_equal(spliced(fixture)->attempt.hex, first.attempt.hex);
    assert_string_equal(fixture->spliced.tree.hex, first.tree.hex);
    put(moved, "answer.c", "#include \"a.h\"\n");
    put(moved, "a.h", "int VALUE;");
    assert_string_equal(spliced(moved)->attempt.hex, first.attempt.hex);

    supply(fixture, "data.txt", "1");
    assert_string_equal(spliced(fixture)->attempt.hex, first.attempt.hex);
    assert_string_not_equal(fixture->spliced.tree.hex, first.tree.hex);
    put(fixture, "hw1/a.h", "int VALUE = 1;");
    assert_string_not_equal(spliced(fixture)->attempt.hex, first.attempt.hex);
}

static void supplied_files_replace_every_copy(void **state) {
    Fixture *fixture = printing_task(state);
    supply(fixture, "util.h", "#pragma once\nenum { BASE = 5 };\nint more(void);\n");
    supply(fixture, "util.c", "#include \"util.h\"\nint more(void) { return 1; }\n");
    strings_add(fixture->arena, &fixture->task.also, "*.c");
    set_starter(fixture, "");
    put(fixture, "src/answer.c",
        "#include \"util.h\"\n#include \"../include/util.h\"\n#include \"part.c\"\n#define VALUE "
        "BASE + more() + part + extra\nextern int extra;\n");
    put(fixture, "src/part.c", "int part = 10;");
    put(fixture, "src/extra.c", "int extra = 100;");
    const char *copies[] = {"src/util.h", "src/util.c", "include/util.h", "src/foot.c",
                            "src/starter.c"};
    for (size_t i = 0; i < COUNT_OF(copies); i++)
        put(fixture, copies[i], "#error the student's copy");
    assert_string_equal(build_and_run(fixture), "116");
    assert_string_equal(sorted(fixture, &fixture->spliced.units), "answer.c extra.c util.c");
    assert_string_equal(sorted(fixture, &fixture->spliced.student_names),
                        "answer.c extra.c part.c");
}

static void nothing_shadows_the_scaffolds_headers(void **state) {
    Fixture *fixture = fixture_new(
        state, "answer.c", "#include \"mpi.h\"\n#include <gsl/gsl.h>\n#include \"mine.h\"\n", NULL);
    strings_add_each(fixture->arena, &fixture->task.also, "*.h", "*/*.h", (char *)NULL);
    put(fixture, "answer.c", "#include \"mpi.h\"\n#include \"foot.o\"\n#include \"tool\"\n");
    put(fixture, "mpi.h", "");
    put(fixture, "gsl/gsl.h", "");
    put(fixture, "mine.h", "");
    put(fixture, "foot.o", "");
    put(fixture, "tool", "\177ELF");
    assert_ready(fixture);
    assert_string_equal(tree_paths(fixture), "answer.c mine.h");
    assert_contains(fixture->spliced.hint, "was left out, because the task's own code includes");
}

static void the_tasks_makefile_sees_no_other(void **state) {
    Fixture *fixture = fixture_new(state, "answer.c", NULL, NULL);
    fixture->task.build = (BuildRecipe){BUILD_MAKE, "solver", "solver", NULL, false};
    strings_add(fixture->arena, &fixture->task.also, "*");
    supply(fixture, "Makefile", "the task's");
    put(fixture, "answer.c", "#if NEVER\n#include \"GNUmakefile\"\n#endif\n");
    const char *names[] = {"GNUmakefile",    "makefile", "Makefile",
                           "CMakeLists.txt", "answer.d", "solver"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        put(fixture, names[i], "the student's");
    assert_ready(fixture);
    assert_string_equal(tree_paths(fixture), "Makefile answer.c");
    assert_string_equal(tree_text(fixture, "Makefile"), "the task's");
}

static void a_students_makefile_brings_its_folder(void **state) {
    Fixture *fixture = fixture_new(state, "main.c", NULL, NULL);
    fixture->task.build = (BuildRecipe){BUILD_MAKE, "solver", "solver", NULL, true};
    put(fixture, "hw/src/main.c",
        "#include <shared.h>\nint main(void) { return puts(WORD) < 0; }\n");
    assert_refused(fixture, SPLICE_MISSING, "there is no Makefile beside hw/src/main.c");
    put(fixture, "hw/Makefile", "solver: src/main.c\r\n\t@gcc -I../common -o $@ $^\r\n");
    put(fixture, "common/shared.h", "#include <stdio.h>\n#define WORD \"fresh\"\n");
    put(fixture, "hw/solver", "#!/bin/sh\necho stale\n");
    put(fixture, "hw/old", "\177ELF");
    put(fixture, "hw/src/main.o", "");
    put(fixture, "hw/build/CMakeFiles/x.c", "");
    put(fixture, "hw/README.md", "one");
    put(fixture, "other/x.c", "");
    assert_string_equal(in_tree(fixture, "make solver && ./solver"), "fresh\n");
    assert_string_equal(tree_paths(fixture),
                        "common/shared.h hw/Makefile hw/README.md hw/src/main.c");
    Digest attempt = fixture->spliced.attempt;
    put(fixture, "hw/README.md", "two");
    assert_string_equal(spliced(fixture)->attempt.hex, attempt.hex);
    put(fixture, "hw/Makefile", "solver:\n");
    assert_string_not_equal(spliced(fixture)->attempt.hex, attempt.hex);
}

static void a_students_makefile_gets_the_supplied_header(void **state) {
    Fixture *fixture = fixture_new(state, "main.c", NULL, NULL);
    fixture->task.build = (BuildRecipe){BUILD_MAKE, "solver", "solver", NULL, true};
    supply(fixture, "util.h", "#include <stdio.h>\n#define WORD \"ours\"\n");
    put(fixture, "main.c", "#include <util.h>\nint main(void) { puts(WORD); }\n");
    put(fixture, "include/util.h", "#error the student's copy");
    put(fixture, "Makefile", "solver:\n\t@gcc -Iinclude -o $@ main.c\n");
    assert_string_equal(in_tree(fixture, "make solver && ./solver"), "ours\n");
}

static void cmake_builds_from_the_project(void **state) {
    Fixture *fixture = fixture_new(state, "main.c", NULL, NULL);
    fixture->task.build = (BuildRecipe){BUILD_CMAKE, "solver", "solver", NULL, true};
    put(fixture, "hw/src/main.c", "");
    put(fixture, "hw/src/CMakeLists.txt", "add_executable(solver main.c)");
    put(fixture, "hw/CMakeLists.txt", "project(solver C)\nadd_subdirectory(src)");
    put(fixture, "hw/CMakeCache.txt", "");
    assert_ready(fixture);
    assert_string_equal(tree_paths(fixture),
                        "hw/CMakeLists.txt hw/src/CMakeLists.txt hw/src/main.c");
    assert_string_equal(fixture->spliced.folder, "hw");
}

static void a_file_name_is_never_an_option(void **state) {
    Fixture *fixture = fixture_new(state, "answer.c", NULL, NULL);
    strings_add(fixture->arena, &fixture->task.also, "*.c");
    put(fixture, "answer.c", "");
    put(fixture, "-o.c", "");
    put(fixture, "@list.c", "");
    assert_string_equal(sorted(fixture, &spliced(fixture)->units), "./-o.c ./@list.c answer.c");
    assert_non_null(fixture->spliced.files.items[0].host_path);
}

static void limits_are_named(void **state) {
    Fixture *fixture = printing_task(state);
    char *text = arena_alloc(fixture->arena, MIB + 2);
    memset(text, ' ', MIB + 1);
    put(fixture, "answer.c", text);
    assert_refused(fixture, SPLICE_COMPILE_ERROR, "answer.c is larger than 1 MiB");
    for (size_t i = 0; i < MIB / 4; i += 2) {
        text[i] = '#';
        text[i + 1] = '\n';
    }
    put_bytes(fixture, "answer.c", (Bytes){text, MIB / 4});
    assert_refused(fixture, SPLICE_COMPILE_ERROR, "more than 50000 directives");
}

static void the_scaffold_can_stand_alone(void **state) {
    Fixture *fixture = printing_task(state);
    supply(fixture, "util.c", "");
    assert_ok(
        splice_nothing(&fixture->spliced, fixture->arena, &fixture->task, &fixture->scratch->error),
        &fixture->scratch->error);
    assert_int_equal(fixture->spliced.status, SPLICE_READY);
    assert_string_equal(tree_paths(fixture), "answer.c util.c");
    assert_contains(tree_text(fixture, "answer.c"), PRINTS_VALUE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(holds_only_what_is_included),
        SCRATCH_TEST(finds_a_header_that_needed_a_flag_at_home),
        SCRATCH_TEST(computed_includes_find_their_files),
        SCRATCH_TEST(unrelated_changes_are_no_new_attempt),
        SCRATCH_TEST(supplied_files_replace_every_copy),
        SCRATCH_TEST(nothing_shadows_the_scaffolds_headers),
        SCRATCH_TEST(the_tasks_makefile_sees_no_other),
        SCRATCH_TEST(a_students_makefile_brings_its_folder),
        SCRATCH_TEST(a_students_makefile_gets_the_supplied_header),
        SCRATCH_TEST(cmake_builds_from_the_project),
        SCRATCH_TEST(a_file_name_is_never_an_option),
        SCRATCH_TEST(limits_are_named),
        SCRATCH_TEST(the_scaffold_can_stand_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
