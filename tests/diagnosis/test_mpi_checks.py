"""Whose fault an MPI error is, who is told of it, and that the checks leave a build as it was."""

import json

HEAD = "#include <mpi.h>\n#include <stdio.h>\nstatic int length(int rank);\n"
FOOT = """int main(void) {
    int rank, data[9999] = {0};
    MPI_Datatype leaked;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Type_contiguous(2, MPI_INT, &leaked);
    MPI_Type_commit(&leaked);
    MPI_Bcast(data, length(rank), MPI_INT, 0, MPI_COMM_WORLD);
    puts("done");
    return MPI_Finalize();
}
"""
RIGHT = "static int length(int rank) { return 3; }\n"
WRONG = "static int length(int rank) { return rank ? 2 * 4321 : 3; }\n"


def add_task(course, reference, **keys):
    task = {"language": "c", "uses": ["mpi"], "submit": "answer.c"}
    test = {"name": "run", "ranks": 2, "expect": {"regex": "done"}, "warnings": "fail", **keys}
    return course.add_task(
        {**task, "head": "head.c", "foot": "foot.c"},
        [test],
        scaffold={"head.c": HEAD, "foot.c": FOOT},
        reference={"answer.c": reference},
    )


def test_an_error_that_the_answer_causes_in_the_foot_is_the_students(course):
    add_task(course, RIGHT)
    assert course.test({"answer.c": RIGHT})["verdict"] == "passed"
    run = course.test({"answer.c": WRONG})["runs"][0]
    assert run["verdict"] == "runtime_error"
    assert "rank 1 expects 8642 MPI_INT\nrank 0 at foot.c:8: MPI_Bcast" in run["message"]


def test_an_error_that_the_reference_shows_too_is_the_tasks(course):
    add_task(course, WRONG)
    assert course.test({"answer.c": WRONG + "\n"})["runs"][0]["verdict"] == "internal_error"


def test_a_hidden_test_keeps_its_counts_secret(course):
    add_task(course, RIGHT, hidden=True, warnings="note", mpi_errors="note")
    hand_in = {"answer.c": WRONG}
    assert "8642 MPI_INT" in json.dumps(course.test(hand_in, "--show-hidden"))
    assert "8642 MPI_INT" not in json.dumps(course.test(hand_in))


def test_the_compilers_words_are_those_of_a_plain_build(course):
    add_task(course, RIGHT)
    call = "void f(int n) { MPI_Send(n, 1, MPI_INT, 0, 0%s); }\n"
    result = course.test({"answer.c": RIGHT + call % ""})
    assert "too few arguments to function" in result["message"]
    crash = "static int length(int rank) { __builtin_trap(); }\n"
    warned = course.test({"answer.c": crash + call % ", MPI_COMM_WORLD"})["runs"][0]
    assert "passing argument 1 of 'MPI_Send'" in warned["message"]
    assert "pargrade_" not in (result["message"] + warned["message"]).lower()
