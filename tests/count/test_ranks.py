"""The parallelism of MPI's ranks, and the advice on them."""

import pytest
from counted import MARKED, assert_parallelism, count_modes, kinds, line_with, places
from courses import OPEN_MPI_5, Course, needs_open_mpi_5

MODES = "root turns barriers overlap uneven assortment tiny halo handmade".split()
FARMS = [f"farm {how}" for how in "any-source irecv waitany test-each iprobe iprobe-sleep".split()]


def count_ranks(course, modes, **shape):
    return count_modes(course, "ranks.c", ["mpi", "openmp"], modes, **shape)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    modes = dict.fromkeys(MODES + FARMS[:2], {}) | {"hybrid": {"ranks": 2, "threads": 4}}
    return count_ranks(Course(tmp_path_factory.mktemp("ranks")), modes, ranks=4)


@pytest.mark.parametrize("mode", ["overlap", "assortment", "halo"])
def test_ranks_wait_only_for_what_they_need(runs, mode):
    assert_parallelism(runs[mode], 3.9, 4)
    assert kinds(runs[mode]) == []


@pytest.mark.parametrize(
    "mode, words",
    [("root", "Rank 0 computes alone"), ("turns", "take turns"), ("barriers", "take turns")],
)
def test_one_rank_at_a_time_is_serial(runs, mode, words):
    assert_parallelism(runs[mode], 1, 1.01)
    assert kinds(runs[mode]) == ["serial_root"] and words in runs[mode]["advice"][0]["text"]


def test_the_busiest_rank_is_named(runs):
    assert_parallelism(runs["uneven"], 1.74, 1.76)
    assert kinds(runs["uneven"]) == ["imbalance"]
    assert "Rank 2 has 2.3 times" in runs["uneven"]["advice"][0]["text"]


@pytest.mark.parametrize("mode", FARMS[:2])
def test_a_master_keeps_its_workers_busy(runs, mode):
    assert_parallelism(runs[mode], 2.9, 3.01)
    assert kinds(runs[mode]) == []


def test_threads_of_all_ranks_count(runs):
    assert_parallelism(runs["hybrid"], 7.9, 8)


def test_messages_that_could_be_one_are_named(runs):
    assert places(runs["tiny"]) == [("tiny_messages", line_with("ranks.c", "// tiny"))]


def test_a_broadcast_by_hand_is_named(runs):
    assert places(runs["handmade"]) == [
        ("handmade_collective", line_with("ranks.c", "// handmade"))
    ]
    assert "MPI_Bcast" in runs["handmade"]["advice"][0]["text"]


@pytest.mark.slow
def test_polling_is_not_work(course):
    runs = count_ranks(course, FARMS + ["counter"], ranks=8)
    for mode in FARMS:
        assert_parallelism(runs[mode], 6.8, 7)
        assert runs[mode]["work"] == pytest.approx(runs[FARMS[0]]["work"], rel=0.01)
    assert_parallelism(runs["counter"], 7.9, 8)


@pytest.mark.slow
def test_a_program_that_needs_a_collective_not_to_wait_ends_without_a_count(course):
    run = count_ranks(course, {"unsafe": MARKED}, ranks=4)["unsafe"]
    assert run["verdict"] == "skipped" and "each collective call waited" in run["message"]


@pytest.mark.slow
@needs_open_mpi_5
def test_open_mpi_5_counts_alike(course):
    course.write({"course.yaml": f"mpi: {OPEN_MPI_5}"})
    runs = count_ranks(course, ["assortment", "turns", "counter", *FARMS[:3]], ranks=4)
    assert [round(run["parallelism"]) for run in runs.values()] == [4, 1, 4, 3, 3, 3]
