"""A count does not depend on what else the machine does."""

import os

import pytest
from counted import count_modes
from courses import Course
from loads import busy


def figures_under_loads(tmp_path, file, uses, modes, **shape):
    """Asserts that they are the same, and gives each mode's parallelism."""
    seen = []
    for processes in (0, len(os.sched_getaffinity(0))):
        with busy(processes):
            runs = count_modes(Course(tmp_path / str(processes)), file, uses, modes, **shape)
        seen.append({mode: (run["work"], run["chain"]) for mode, run in runs.items()})
    assert seen[0] == seen[1]
    return [work / chain for work, chain in seen[0].values()]


def test_64_threads_share_dynamic_work_alike_under_any_load(tmp_path):
    modes = ["dynamic", "fine", "atomic-queue", "lock-queue", "tasks"]
    assert min(figures_under_loads(tmp_path, "openmp.c", ["openmp"], modes, threads=64)) > 52


@pytest.mark.slow
def test_64_ranks_share_a_masters_work_alike_under_any_load(tmp_path):
    modes = ["farm any-source", "farm irecv"]
    assert min(figures_under_loads(tmp_path, "ranks.c", ["mpi", "openmp"], modes, ranks=64)) > 60


@pytest.mark.slow
def test_a_pool_of_threads_counts_alike_under_any_load(tmp_path):
    assert min(figures_under_loads(tmp_path, "threads.cpp", [], ["pool", "even"], threads=8)) > 7.9
