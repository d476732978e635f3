#include "pages/mistake.h"

#include "check.h"

typedef struct {
    const char *verdict, *one, *other;
} Pair;

static const char SOURCE[] = "void send(int n)\n{\n    work(n);\n    work(n);\n}\n"
                             "static int\ngather(void) {\nwork(1);\n}\n";

static const char *key_of(Scratch *scratch, const char *verdict, const char *message) {
    Excerpt source = {.name = "answer.c", .text = bytes_of(SOURCE)};
    RunResult run = {
        .test = "t", .label = "t, 4 ranks", .verdict = verdict_parse(verdict), .message = message};
    return mistake_of(&scratch->arena, &run, &(Excerpts){&source, 1, 1}).key;
}

static void joins_the_same_mistake(void **state) {
    static const Pair pairs[] = {
        {"runtime_error", "rank 1 crashed at answer.c:3 with signal 11: read at 0x7ffd10\nmore",
         "rank 12 crashed at answer.c:4 (in head.c:9) with signal 11: read at 0x55aa"},
        {"runtime_error", "answer.c:3: heap-buffer-overflow, 4 bytes after a block of 400",
         "answer.c:4: heap-buffer-overflow, 4 bytes after a block of 800"},
        {"deadlock", "deadlock: ranks 0, 2 and 5-7 wait\nrank 0  answer.c:3  MPI_Recv, tag 1",
         "deadlock: ranks 1 and 3 wait\nrank 1  answer.c:4  MPI_Recv, tag 7"},
        {"compile_error", "answer.c:3:1: error: expected ';' before 'int'\n 3 | int",
         "my-file.c:9:4: error: expected ';' before 'return'"},
        {"compile_error", "ld: a.o: in function `f':\nanswer.c:3: undefined reference to `sum'",
         "ld: b.o: in function `g':\n(.text+0x1f): undefined reference to `sum'"},
        {"wrong_answer", "row 2, cell 1: expected 1, got 0.50000012\ngot:\ntime 0.12",
         "row 2, cell 1: expected 1, got 0.49999998\ngot:\ntime 3.4"},
        {"wrong_answer", "row 2, cell 1: expected 1, got 6.9e-310",
         "row 2, cell 1: expected 1, got -4.6e+305"},
        {"wrong_answer", "nothing in the output matches /42/\ngot:\n  1  21 in 0.31 s",
         "nothing in the output matches /42/\ngot:\n  1  21 in 12 s"},
        {"rule_violation", "MPI_Reduce is forbidden, but is called at answer.c:3",
         "MPI_Reduce is forbidden, but is called at answer.c:8"},
        {"too_slow", "2.10 times the reference's time", "3.52 times the reference's time"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        assert_string_equal(key_of(*state, pairs[i].verdict, pairs[i].one),
                            key_of(*state, pairs[i].verdict, pairs[i].other));
}

static void keeps_others_apart(void **state) {
    static const Pair pairs[] = {
        {"runtime_error", "rank 1 crashed at answer.c:3", "rank 1 crashed at answer.c:8"},
        {"runtime_error", "rank 1 crashed (SIGSEGV)", "rank 1 crashed (SIGFPE)"},
        {"runtime_error", "rank 0 exited with code 1", "rank 0 exited with code 2"},
        {"timeout", "still running\nrank 0  answer.c:3  MPI_Recv",
         "still running\nrank 0  answer.c:3  running"},
        {"compile_error", "answer.c:3:1: error: 'x1' undeclared",
         "answer.c:3:1: error: 'x2' undeclared"},
        {"wrong_answer", "row 2, cell 1: expected 21, got 19", "row 2, cell 1: expected 21, got 0"},
        {"wrong_answer", "row 2, cell 1: expected 1, got 100001",
         "row 2, cell 1: expected 1, got 100002"},
        {"wrong_answer", "row 2, cell 1: expected 1, got 0.5",
         "row 2, cell 1: expected 1, got -0.5"},
        {"wrong_answer", "nothing in the output matches /42/\ngot:\n  1  21",
         "nothing in the output matches /42/\ngot:\n  1  441"},
        {"rule_violation", "MPI_Reduce is forbidden", "MPI_Bcast is forbidden"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        assert_string_not_equal(key_of(*state, pairs[i].verdict, pairs[i].one),
                                key_of(*state, pairs[i].verdict, pairs[i].other));
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRATCH_TEST(joins_the_same_mistake),
                                       SCRATCH_TEST(keeps_others_apart)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
