#include "probe/probe.h"

#include "check.h"

static const char *generated(Scratch *scratch, const char *declarations) {
    const char *header =
        arena_format(&scratch->arena, "int PMPI_Init(int *argc, char ***argv);\n%s", declarations);
    Buf out = {0};
    assert_ok(probe_generate_wrappers(&out, bytes_of(header), &scratch->error), &scratch->error);
    return buf_finish(&out, &scratch->arena);
}

static void every_shape_of_parameter_is_passed_on(void **state) {
    const char *code = generated(
        *state, "__attribute__((visibility(\"default\"))) double PMPI_Wtime(void);\n"
                "int PMPI_Pcontrol(const int level, ...);\n"
                "int PMPI_Group_range_incl(MPI_Group,\n# 7 \"mpi.h\"\n int ranges[][3], int *);\n");
    assert_contains(code, "double PMPI_Wtime(void) {");
    assert_contains(code, "int PMPI_Pcontrol(const int a0, ...) {");
    assert_contains(code, "int PMPI_Group_range_incl(MPI_Group a0, int a1[ ] [ 3 ], int * a2) {");
    assert_contains(code, "(a0, a1, a2);");
    assert_contains(code, "MPI_Wtime __attribute__((alias(\"PMPI_Wtime\")));");
}

static void a_collective_tells_its_root_communicator_and_request(void **state) {
    const char *code =
        generated(*state, "int PMPI_Ibcast(void *buffer, int count, MPI_Datatype type,"
                          "int root, MPI_Comm comm, MPI_Request *request);");
    assert_contains(code, "collective_begin(a4, a3);");
    assert_contains(code, "collective_end(result, a4, a5, NULL);");
}

static void an_unknown_way_to_send_is_marked(void **state) {
    assert_contains(generated(*state, "int PMPI_Xsend_c(int dest);"),
                    "\"PMPI_Xsend_c\", 2, FUNCTION_MESSAGES");
}

static void names_in_strings_and_broken_declarations_are_ignored(void **state) {
    const char *code = generated(*state, "int old(void) __attribute__((deprecated(\"use "
                                         "PMPI_New(int)\")));\nint PMPI_Cut(int a, \"");
    assert_false(bytes_contain(bytes_of(code), "MPI_New"));
    assert_false(bytes_contain(bytes_of(code), "MPI_Cut"));
}

static void a_header_without_mpi_is_refused(void **state) {
    Scratch *scratch = *state;
    SCOPED(buf_dispose) Buf out = {0};
    assert_false(probe_generate_wrappers(&out, bytes_of("int puts(char *);"), &scratch->error));
    assert_contains(error_text(&scratch->error), "Open MPI 4 or 5");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(every_shape_of_parameter_is_passed_on),
        SCRATCH_TEST(a_collective_tells_its_root_communicator_and_request),
        SCRATCH_TEST(an_unknown_way_to_send_is_marked),
        SCRATCH_TEST(names_in_strings_and_broken_declarations_are_ignored),
        SCRATCH_TEST(a_header_without_mpi_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
