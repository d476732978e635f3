"""Runs on several nodes."""

import os

import pytest
from classroom import Classroom
from courses import OPEN_MPI_5, needs_open_mpi_5
from programs import mpi_program, mpi_task
from serving import enrol
from slurm_cluster import needs_slurm

SUM = """
int sum, n = 0; if (rank == 0 && scanf("%d", &n) != 1) return 9;
int mine = n + rank + atoi(argv[1]);
MPI_Allreduce(&mine, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
printf("rank %d of %d has %d\\n", rank, size, sum);
if (rank == size - 1) fprintf(fopen("last.txt", "w"), "%d\\n", sum);
"""
TEST = {
    "name": "sum",
    "ranks": 3,
    "nodes": 2,
    "args": ["10"],
    "stdin": "n.txt",
    "expect": [
        {"rank": "each", "regex": r"\Arank {rank} of 3 has 133\n\z"},
        {"file": "last.txt", "regex": "^133$"},
    ],
}


@pytest.fixture
def room(room):
    if not room.cluster.has_own_network:
        pytest.skip("Open MPI listens on every interface, and only root can make a closed network")
    return room


def set_up(room, tests=(TEST,), **bodies):
    room.add_task(mpi_task(timeout="20s"), list(tests), testcases={"n.txt": "100\n"})
    room.enrol(**{name: {"answer.c": mpi_program(body)} for name, body in bodies.items()})


@needs_slurm
def test_ranks_on_two_nodes_are_kept_apart_and_in_their_boxes(room):
    confined = f"""
char status[4096] = ""; fread(status, 1, 4095, fopen("/proc/self/status", "r"));
assert(strstr(status, "CapEff:\\t0000000000000000") && strstr(status, "Seccomp:\\t2"));
assert(access("{room.root}", F_OK) && access("{room.cluster.folder}/munge.socket", F_OK));
MPI_Comm node; int near;
MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
MPI_Comm_size(node, &near); assert(near == (rank < 2 ? 2 : 1));
"""
    set_up(
        room,
        right=SUM + confined,
        crash="if (rank == 2) *(volatile int *)0 = 1;" + SUM,
        leaves="if (rank == 1) exit(0);" + SUM,
        aborts="if (rank == 2) MPI_Abort(MPI_COMM_WORLD, 7);" + SUM,
    )
    room.use_slurm(multi_node=True, network="lo")
    room.grade()
    said = room.column("message")
    failed = dict.fromkeys(("crash", "leaves", "aborts"), "runtime_error")
    assert room.column("verdict") == {"right": "passed", **failed}, said
    assert "rank 2" in said["crash"].splitlines()[0] and "answer.c:1" in said["crash"]
    assert "rank 1" in said["leaves"].splitlines()[0]
    assert "rank 2" in said["aborts"].splitlines()[0] and "MPI_Abort" in said["aborts"]
    assert room.jobs("%N") == ["n[1-2]"]


@needs_slurm
def test_a_window_that_nodes_cannot_have_is_no_zero(room):
    window = "MPI_Win_create(&rank, sizeof rank, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);"
    source = mpi_program(f"MPI_Win window; {window} MPI_Win_free(&window);" + SUM)
    threaded = "MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &rank)"
    set_up(room)
    room.enrol(right={"answer.c": source.replace("MPI_Init(&argc, &argv)", threaded)})
    room.use_slurm(multi_node=True, network="lo")
    room.grade(status=3)
    assert room.column("verdict") == {"right": "skipped"}
    assert "on several nodes" in room.column("message")["right"]


@needs_slurm
@pytest.mark.slow
def test_limits_hold_across_nodes(room):
    set_up(
        room,
        [{**TEST, "timeout": "4s", "output": "1MiB"}],
        stuck="MPI_Recv(NULL, 0, MPI_INT, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);",
        loud='for (int i = 0; i < 50000; i++) puts("123456789");',
    )
    room.use_slurm(multi_node=True, network="lo")
    room.grade(status=3)  # nobody passes, so the scores are held
    assert room.column("verdict") == {"stuck": "timeout", "loud": "output_limit"}
    assert "MPI_Recv" in room.column("message")["stuck"]


@needs_slurm
@needs_open_mpi_5
@pytest.mark.slow
def test_open_mpi_5_spans_nodes_too(room):
    set_up(room, right=SUM)
    room.use_slurm(multi_node=True, network="lo")
    room.grade(env={"PARGRADE_MPI": OPEN_MPI_5})
    assert room.column("verdict") == {"right": "passed"}


@needs_slurm
@pytest.mark.slow
def test_a_plugin_that_slurm_lacks_is_no_zero(room):
    set_up(room, right=SUM)
    room.use_slurm(multi_node=True, mpi_plugin="pmix_v0")
    room.grade(status=3)
    assert room.column("verdict") == {"right": "internal_error"}
    assert "pmix_v0" in room.column("message")["right"]


@pytest.mark.parametrize(
    "executor, slurm, words",
    [
        ("local", {"multi_node": True}, "takes `grade --executor slurm`"),
        ("slurm", {}, "multi_node: true"),
    ],
)
def test_such_a_run_is_skipped_off_slurm_or_without_consent(tmp_path, executor, slurm, words):
    room = Classroom(tmp_path)
    set_up(room, right=SUM)
    room.configure(executor=executor, slurm=slurm)
    room.grade(status=3, env={"SLURM_CONF": os.devnull})
    result = room.results()["right"]
    assert (result["verdict"], result["score"]) == ("skipped", None)
    assert words in result["message"] and result["runs"][0]["label"] == "sum, 3 ranks, 2 nodes"


@pytest.mark.parametrize(
    "change, words",
    [
        ({"ranks": [1, 4]}, "2 nodes need at least 2 ranks"),
        ({"nodes": 0}, "nodes"),
        ({"speed": {"by": "speedup", "scale": {"1": 0, "2": 1}}}, "is not timed"),
    ],
)
def test_nodes_that_make_no_sense_are_refused(course, change, words):
    course.add_task(mpi_task(), [{**TEST, **change}], testcases={"n.txt": "1\n"})
    said = course.run("verify", "task")
    assert said.status == 2 and "tests.yaml:1:" in said.errors and words in said.errors


@needs_slurm
@pytest.mark.slow
def test_the_server_keeps_a_worker_on_two_nodes(room):
    set_up(room)
    enrol(room, "one")
    room.use_slurm(multi_node=True, network="lo")
    with room.serving() as server:
        one = server.client("one")
        for fault, verdict in (("if (rank == 1) exit(0);", "runtime_error"), ("", "passed")):
            assert one.grade({"answer.c": mpi_program(fault + SUM)})["verdict"] == verdict
        assert room.jobs("%N") == ["n[1-2]"]
