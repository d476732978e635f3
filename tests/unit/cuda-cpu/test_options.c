#include "driver/options.h"

#include "check.h"

static Options options_of(Scratch *scratch, const char *line) {
    Strings words = {0};
    Options options;
    strings_split(&scratch->arena, &words, line, " ");
    assert_ok(options_read(&options, &scratch->arena, words.items, &scratch->error),
              &scratch->error);
    return options;
}

static const char *joined(Scratch *scratch, const Strings *list) {
    Buf text = {0};
    strings_join(&text, list, " ");
    return buf_finish(&text, &scratch->arena);
}

// Each input after a letter for its kind.
static const char *inputs_of(Scratch *scratch, const Options *options) {
    Strings list = {0};
    VEC_EACH (input, &options->inputs)
        strings_add(&scratch->arena, &list,
                    arena_format(&scratch->arena, "%c:%s", "lu+c"[input->kind], input -> text));
    return joined(scratch, &list);
}

static void options_for_a_gpu_vanish_with_their_values(void **state) {
    Options options = options_of(
        *state, "-arch sm_80 -gencode=arch=compute_80,code=sm_80 -lineinfo -ccbin mpicxx -rdc=true"
                " --extended-lambda -Xptxas -v -Werror all-warnings -lcudart -lnccl -lcublas a.cu");
    assert_string_equal(inputs_of(*state, &options), "u:a.cu");
    assert_int_equal(options.compiler.count + options.preprocessor.count, 0);
    assert_int_equal(options.goal, GOAL_PROGRAM);
}

static void each_flag_goes_to_its_step(void **state) {
    Options options = options_of(
        *state,
        "-c -o a.o -Ia -I b -DX=1 -D Y -std=c++14 -O3 -Xcompiler=-fopenmp,-Wall -pthread a.cu");
    assert_string_equal(joined(*state, &options.preprocessor), "-I a -I b -D X=1 -D Y");
    assert_string_equal(joined(*state, &options.compiler), "-O3 -fopenmp -Wall -pthread");
    assert_string_equal(options.cxx_standard, "-std=c++14");
    assert_string_equal(options.output, "a.o");
    assert_int_equal(options.goal, GOAL_OBJECTS);
}

static void what_is_linked_keeps_its_order(void **state) {
    Options options =
        options_of(*state, "a.cu -Lx -lm,mpi b.cpp c.c -Xlinker -rpath,/y -Wl,-z,now d.a");
    assert_string_equal(
        inputs_of(*state, &options),
        "u:a.cu l:-Lx l:-lm l:-lmpi +:b.cpp c:c.c l:-Wl,-rpath l:-Wl,/y l:-Wl,-z,now l:d.a");
}

static void a_language_holds_for_every_source(void **state) {
    Options options = options_of(*state, "a.cpp -x cu b.c c.o");
    assert_string_equal(inputs_of(*state, &options), "u:a.cpp u:b.c l:c.o");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(options_for_a_gpu_vanish_with_their_values),
        SCRATCH_TEST(each_flag_goes_to_its_step),
        SCRATCH_TEST(what_is_linked_keeps_its_order),
        SCRATCH_TEST(a_language_holds_for_every_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
