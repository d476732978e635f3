"""NCCL over MPI: who is named when a collective hangs, and that slow ranks are not."""

import pytest
from courses import Course
from gpu_tasks import BOTH, CUDA, GPUS, expect, place, runs_by_test, source

MODES = {
    "right": {"ranks": 4, "require": ["ncclAllReduce"]},
    "forbidden": {"args": "right", "forbid": ["ncclAllReduce"]},
    "exchanges": {},
    "is-late": {},
    "second-thread-is-late": {},
    "leaves": {"ranks": 3},
    "skips-the-first": {},
    "finalizes": {"timeout": "12s"},
    "both-receive": {},
    "sleeps": {"timeout": "12s"},
}


def at(mark):
    return place("collectives.cu", mark)


@pytest.fixture(scope="module", params=BOTH)
def runs(request, tmp_path_factory):
    emulated = request.param == "emulated"
    tests = [
        {"name": name, "args": name, "ranks": 2, "expect": [{"regex": "^sum {ranks}$"}], **more}
        for name, more in MODES.items()
    ]
    for test in tests:
        # The emulator starts at once, and is given three times as long.
        if emulated and "timeout" in test:
            test["timeout"] = "1.5s"
    course = Course(tmp_path_factory.mktemp("nccl")).write({"course.yaml": "gpus: {share: true}"})
    course.add_task({**CUDA, "uses": ["mpi", "nccl"], "timeout": "40s"}, tests)
    return runs_by_test(course, source("collectives.cu"), request.param)


@pytest.mark.parametrize("test", ["right", "exchanges", "is-late", "second-thread-is-late"])
def test_a_correct_program_is_not_accused(runs, test):
    expect(runs[test], "passed")
    assert not runs[test].get("warnings")


def test_the_result_says_when_ranks_shared_a_card(runs):
    run = runs["right"]
    assert run.get("shared_gpu", False) == (not run.get("emulated") and GPUS < 4)


def test_a_forbidden_collective_is_found(runs):
    expect(runs["forbidden"], "rule_violation", f"called at {at('first')}")


def test_a_rank_that_leaves_is_named(runs):
    expect(runs["leaves"], "deadlock", at("second"), "2 did not", "rank 2 has ended")


def test_a_rank_that_never_takes_part_is_named(runs):
    expect(runs["skips-the-first"], "deadlock", at("first"), "rank 0 arrived; rank 1 did not")


def test_a_rank_in_mpi_finalize_is_named(runs):
    run = runs["finalizes"]
    assert at("second") in run["message"] and "rank 0 arrived; rank 1 did not" in run["message"]
    if run.get("emulated"):
        assert run["verdict"] == "timeout"
    else:
        expect(run, "deadlock", "rank 1 waits in MPI_Finalize")


def test_ranks_that_wait_for_each_other_are_a_deadlock(runs):
    expect(runs["both-receive"], "deadlock", at("receive"), "did not call ncclSend")


def test_a_rank_that_may_still_come_is_only_a_timeout(runs):
    expect(runs["sleeps"], "timeout", at("second"), "rank 0 arrived; rank 1 did not")
