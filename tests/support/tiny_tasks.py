"""Small tasks and programs that the tests of building and comparing share."""

import json

WHOLE_PROGRAM = {"language": "c", "submit": "main.c"}
WHOLE_MPI_PROGRAM = {**WHOLE_PROGRAM, "uses": ["mpi"]}

# The student writes twice(); the right output is 42.
FRAMED = {"language": "c", "head": "head.c", "foot": "foot.c", "submit": "answer.c"}
HEAD = "#include <stdio.h>\n#include <stdlib.h>\nint twice(int n);\n"
FOOT = 'int main(void) {\n    printf("%d\\n", twice(21));\n    return 0;\n}\n'
FRAME = {"head.c": HEAD, "foot.c": FOOT}
TWICE = "int twice(int n) {\n    return 2 * n;\n}\n"
CRASHES_IN_LINE_2 = "int twice(int n) {\n    return *(volatile int *)0 = n;\n}\n"
BROKEN_IN_LINE_2 = "int twice(int n) {\n    return 2 * m;\n}\n"
PRINTS_42 = [{"name": "answer", "expect": [{"regex": r"\A42$"}]}]


def program(body):
    return (
        "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
        f"int main(int argc, char **argv) {{\n{body}\nreturn 0;\n}}\n"
    )


def mpi_program(body):
    return "#include <mpi.h>\n" + program(
        "int rank, ranks;\nMPI_Init(&argc, &argv);\nMPI_Comm_rank(MPI_COMM_WORLD, &rank);\n"
        f"MPI_Comm_size(MPI_COMM_WORLD, &ranks);\n{body}\nMPI_Finalize();"
    )


def printing(text):
    return program(f"puts({json.dumps(text)});")


ECHO = program("for (int c; (c = getchar()) != EOF;) putchar(c);")


def add_framed(course, scaffold=None, reference=None, **settings):
    return course.add_task(
        {**FRAMED, **settings},
        PRINTS_42,
        scaffold={**FRAME, **(scaffold or {})},
        reference=reference,
    )


def by_test(result):
    return {run["test"]: run for run in result["runs"]}


def verdicts(result):
    return [run["verdict"] for run in result["runs"]]


def assert_verdict(result, verdict, *words):
    """Of a result or of one run: its verdict, the score that follows, and words in its message."""
    assert result["verdict"] == verdict, result["message"]
    for word in words:
        assert word in result["message"], result["message"]
    if verdict in ("internal_error", "skipped"):
        assert result["score"] is None
    else:
        assert (result["score"] == result["max_score"]) == (verdict == "passed")
