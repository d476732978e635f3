"""Whose fault an MPI error is, who is told of it, and that the checks leave a build as it was."""

import json

import pytest
from suite_programs import DATA, SUITE_HEADER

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


MISTYPED = """#include <mpi.h>
int main(void) {
    double heat[2] = {0};
    MPI_Init(0, 0);
    MPI_Bcast(heat, 2, MPI_FLOAT, 0, MPI_COMM_WORLD);
    return MPI_Finalize();
}
"""
BUILD_FILES = {
    "Makefile": "app: answer.c own.c\n\tmpicc -c own.c\n\tmpicc answer.c own.o -o app\n",
    "CMakeLists.txt": "cmake_minimum_required(VERSION 3.10)\nproject(app C)\nfind_package(MPI)\n"
    "add_executable(app answer.c own.c)\ntarget_link_libraries(app MPI::MPI_C)\n",
}
# It cannot be compiled with the checks.
OWN = "#include <mpi.h>\nstruct { int (*MPI_Ssend)(int); } t;\nvoid f(void) { t.MPI_Ssend(1); }\n"
RUN = {"name": "run", "ranks": 1, "expect": {"not_regex": "x"}}


@pytest.mark.parametrize(
    "tool, name",
    [("make", "Makefile"), pytest.param("cmake", "CMakeLists.txt", marks=pytest.mark.slow)],
)
def test_types_are_checked_under_a_build_tool(course, tool, name):
    task = {"language": "c", "uses": ["mpi"], "submit": "answer.c", "supplied": [name, "own.c"]}
    task["build"] = {"tool": tool, "executable": "app"}
    course.add_task(task, [RUN], scaffold={name: BUILD_FILES[name], "own.c": OWN})
    message = course.test({"answer.c": MISTYPED})["runs"][0]["message"]
    assert "answer.c:5: MPI_Bcast is told MPI_FLOAT, but heat points to double" in message


@pytest.mark.slow
def test_types_are_checked_in_cuda(course):
    course.add_task({"language": "cuda", "uses": ["mpi"], "submit": "answer.cu"}, [RUN])
    message = course.test({"answer.cu": MISTYPED})["runs"][0]["message"]
    assert "answer.cu:5: MPI_Bcast is told MPI_FLOAT, but heat points to double" in message


def test_a_read_that_the_reference_makes_too_is_the_tasks(course):
    early = """static int length(int rank) {
        int n = 3, got = 3;
        MPI_Request request;
        MPI_Irecv(&got, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &request);
        n = got;
        MPI_Send(&n, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        return n;
    }
    """
    add_task(course, early, warnings="note")
    assert course.test({"answer.c": early + "\n"})["runs"][0]["verdict"] == "internal_error"


def test_a_read_that_the_optimiser_added_is_not_even_mentioned(course):
    task = {"language": "c", "uses": ["mpi"], "submit": "answer.c", "supplied": ["suite.h"]}
    course.add_task(task, [RUN], scaffold={"suite.h": SUITE_HEADER})
    answer = (DATA / "correct/read_by_the_optimiser.c").read_text()
    run = course.test({"answer.c": answer})["runs"][0]
    assert (run["verdict"], run.get("warnings", [])) == ("passed", [])
