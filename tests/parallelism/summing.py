"""A task that sums a series, and ways of answering it."""

HEAD = """#include <stdio.h>
#include <stdlib.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif
static long term(long i) { return (i * i) % 7; }
"""
FOOT = """int main(int argc, char **argv) {
    int rank = 0, ranks = 1;
#ifdef WITH_MPI
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
#endif
    long n = atol(argv[1]) * (argc > 2 ? atol(argv[2]) : 1), sum = total(n, rank, ranks);
    if (rank == 0)
        puts(sum == 2 * n ? "right" : "wrong");
#ifdef WITH_MPI
    MPI_Finalize();
#endif
    return 0;
}
"""
LARGE, TINY = "700000", "70"


def answer(loop, after="", before=""):
    """The loop is on line 3."""
    return (
        f"long total(long n, int rank, int ranks) {{ long sum = 0;\n{before}\n"
        f"for ({loop}) sum += term(i);\n{after}\nreturn sum; }}\n"
    )


ALL = "long i = 0; i < n; i++"
OWN = "long i = rank; i < n; i += ranks"
ADD_UP = "MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);"

SHARED = answer(OWN, ADD_UP)
RANK_0_ALONE = answer(ALL, ADD_UP, "if (rank == 0)")
EACH_DOES_ALL = answer(ALL)
THREADED = answer(ALL, before="#pragma omp parallel for reduction(+ : sum)")


def add_sum(course, uses, reference, *tests, **settings):
    task = {"language": "c", "uses": [uses], "submit": "answer.c", **settings}
    course.add_task(
        {**task, "head": "head.c", "foot": "foot.c", "flags": [f"-DWITH_{uses.upper()}"]},
        [
            {"name": f"t{number}", "args": [LARGE], "expect": {"regex": "^right$"}, **test}
            for number, test in enumerate(tests)
        ],
        scaffold={"head.c": HEAD, "foot.c": FOOT},
        reference={task["submit"]: reference} if reference else None,
    )
    return course


def verdicts(result):
    return [run["verdict"] for run in result["runs"]]
