"""The parallelism of OpenMP and C++ threads, and the advice on them."""

import platform

import pytest
from counted import MARKED, assert_parallelism, count_modes, kinds, line_with, places
from courses import Course

SHARED = "static dynamic guided fine ordered atomic-queue lock-queue tasks taskloop nested".split()
SERIAL = "one-chunk critical fine-critical all-ordered single task-chain".split()
OTHERS = [
    "tasks-with-lock",
    "triangle",
    "short-loops",
    "sections",
    "short-critical",
    "serial-start",
    "sums 1",
    "sums 8",
]
CXX_SHARED = "even atomic-queue pool async".split()
CXX_SERIAL = (
    "joined-at-once mutex condition-turns semaphore-turns future-turns barrier-turns".split()
)


@pytest.fixture(scope="module")
def openmp(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("openmp"))
    return count_modes(course, "openmp.c", ["openmp"], SHARED + SERIAL + OTHERS, threads=8)


@pytest.fixture(scope="module")
def cxx(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("cxx"))
    modes = dict.fromkeys(CXX_SHARED + CXX_SERIAL + ["pipe", "cancelled"], {}) | {
        "fork": MARKED,
        "_exit": MARKED,
    }
    return count_modes(course, "threads.cpp", [], modes, threads=8)


@pytest.mark.parametrize("mode", SHARED)
def test_work_that_openmp_shares_keeps_all_threads_busy(openmp, mode):
    assert_parallelism(openmp[mode], 7.7, 8)
    assert kinds(openmp[mode]) == []


@pytest.mark.parametrize("mode", SERIAL)
def test_work_that_one_openmp_thread_does_at_a_time_is_serial(openmp, mode):
    assert_parallelism(openmp[mode], 1, 1.05)


def test_each_of_many_short_dynamic_loops_is_shared(openmp):
    assert_parallelism(openmp["short-loops"], 7.7, 8)


def test_a_triangle_is_out_of_balance(openmp):
    assert_parallelism(openmp["triangle"], 4.1, 4.4)
    assert kinds(openmp["triangle"]) == ["imbalance"]
    assert "Thread 7 has 1.9 times" in openmp["triangle"]["advice"][0]["text"]


def test_two_sections_keep_two_threads_busy(openmp):
    assert_parallelism(openmp["sections"], 1.95, 2)
    assert "2 of the 8 threads" in openmp["sections"]["advice"][0]["text"]


def test_a_serial_start_is_named_by_its_line(openmp):
    assert places(openmp["serial-start"]) == [("serial_root", line_with("openmp.c", "// alone"))]


def test_a_long_critical_section_is_the_only_thing_blamed(openmp):
    line = line_with("openmp.c", "// everything")
    assert places(openmp["critical"]) == [("critical_section", line)]
    assert kinds(openmp["fine-critical"]) == ["critical_section"]


def test_short_critical_sections_cost_no_parallelism(openmp):
    assert_parallelism(openmp["short-critical"], 7.7, 8)
    assert "16000 times" in openmp["short-critical"]["advice"][0]["text"]


@pytest.mark.skipif(platform.machine() != "x86_64", reason="stores are sampled on x86-64 alone")
def test_sums_side_by_side_share_a_cache_line_and_padded_ones_do_not(openmp):
    assert places(openmp["sums 1"]) == [("false_sharing", line_with("openmp.c", "// neighbours"))]
    assert kinds(openmp["sums 8"]) == []


def test_tasks_that_take_a_lock_for_a_moment_run_side_by_side(openmp):
    assert_parallelism(openmp["tasks-with-lock"], 7.7, 8)


@pytest.mark.parametrize("mode", ["pipe", "cancelled"])
def test_a_thread_that_waits_in_another_way_holds_nobody_up(cxx, mode):
    assert_parallelism(cxx[mode], 7.7, 8)


@pytest.mark.parametrize("mode", CXX_SHARED)
def test_work_that_cxx_threads_share_keeps_all_busy(cxx, mode):
    assert_parallelism(cxx[mode], 7.7, 8)
    assert kinds(cxx[mode]) == []


@pytest.mark.parametrize("mode", CXX_SERIAL)
def test_cxx_threads_that_take_turns_are_serial(cxx, mode):
    assert_parallelism(cxx[mode], 1, 1.05)


@pytest.mark.parametrize("mode, why", [("fork", "in a process"), ("_exit", "left no record")])
def test_what_cannot_be_followed_has_no_count(cxx, mode, why):
    assert cxx[mode]["verdict"] == "skipped" and why in cxx[mode]["message"]


@pytest.mark.slow
def test_spinning_is_not_work(course):
    run = count_modes(course, "threads.cpp", [], ["spin-turns"], threads=8)["spin-turns"]
    assert_parallelism(run, 1, 1.05)
    assert run["work"] == pytest.approx(run["chain"], rel=0.05)
