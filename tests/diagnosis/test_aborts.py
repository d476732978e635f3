"""A run that aborts ends without mpirun, which now and then hangs when it is asked to end one."""

import pytest
from courses import OPEN_MPI_5, needs_open_mpi_5

# A stopped mpirun stands for one that hangs. Rank 2 is on its way into MPI_Finalize.
ANSWER = """#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void stop_launcher(void) {
    char path[64];
    int launcher;
    sprintf(path, "/proc/%d/stat", getppid());
    if (fscanf(fopen(path, "r"), "%*d %*s %*c %d", &launcher) == 1 && !kill(launcher, SIGSTOP))
        puts("stopped");
}

int main(int argc, char **argv) {
    int rank;
    MPI_Comm more;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1)
        MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (rank)
        return MPI_Finalize();
    stop_launcher();
    if (!strcmp(argv[1], "abort"))
        MPI_Abort(MPI_COMM_WORLD, 2);
    if (!strcmp(argv[1], "spawn"))
        MPI_Comm_spawn(argv[0], MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, MPI_COMM_SELF, &more, NULL);
    MPI_Send(&rank, 1, MPI_INT, 7, 0, MPI_COMM_WORLD);
}
"""
TIMEOUT = 30


@pytest.mark.parametrize(
    "env",
    [
        pytest.param({}, id="default"),
        pytest.param({"PARGRADE_MPI": OPEN_MPI_5}, id="openmpi5", marks=needs_open_mpi_5),
    ],
)
def test_an_abort_ends_the_run_although_the_launcher_hangs(course, env):
    task = {"language": "c", "uses": ["mpi"], "submit": "answer.c", "timeout": f"{TIMEOUT}s"}
    tests = [
        {"name": way, "args": [way], "ranks": 3, "exit": code, "expect": {"regex": "stopped"}}
        for way, code in [("abort", 2), ("spawn", 0), ("error", 0)]
    ]
    runs = course.add_task(task, tests).test({"answer.c": ANSWER}, env=env)["runs"]
    assert [run["verdict"] for run in runs] == ["passed", "skipped", "runtime_error"], runs
    assert "MPI_ERR_RANK" in runs[2]["message"] and runs[2]["seconds"] < TIMEOUT
