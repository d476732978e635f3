"""Launches, faults, rules and sanitizers: the same verdicts on a card and on the emulator."""

import subprocess

import pytest
from courses import Course
from gpu_tasks import BOTH, CUDA, DATA, SUM, expect, needs_gpu, place, runs_by_test, source

WRITTEN = ["cudaMalloc", "cudaMallocHost", "cudaMemcpy", "cudaGetDeviceProperties"]
COMMON = {
    "right": {"require": WRITTEN, "forbid": ["cudaHostAlloc", "cudaLaunchKernel"]},
    "required": {"args": "right", "require": ["cudaMemcpyAsync"]},
    "forbidden": {"args": "right", "forbid": ["cudaMemcpy", "cudaMallocHost"]},
    "cpu-only": {},
    "too-many-threads": {},
    "fault": {},
    "fault-at-exit": {},
    "ignored-error": {},
    "greedy": {},
    "reset": {},
    "overrun": {"sanitize": "memcheck"},
    "race": {"sanitize": "racecheck"},
    "crash": {"sanitize": "memcheck"},
    "memcheck": {"args": "right", "sanitize": "memcheck", "expect": [{"text": "sum.txt"}]},
    "racecheck": {"args": "right", "sanitize": "racecheck", "expect": [{"text": "sum.txt"}]},
    "cpu-only-checked": {"args": "cpu-only", "sanitize": "memcheck"},
}
REAL_ONLY = {
    "graph": {},
    "many-launches": {},
    "late-fault": {},
    "endless": {"timeout": "4s"},
}


def at(mark):
    return place("kernels.cu", mark)


def try_modes(folder, device, modes, flags=()):
    tests = [{"name": name, "args": name, "expect": SUM, **more} for name, more in modes.items()]
    task = {**CUDA, "require_kernel": True, "flags": list(flags)}
    course = Course(folder).add_task(task, tests, testcases={"sum.txt": "sum 64\n"})
    return runs_by_test(course, source("kernels.cu"), device)


@pytest.fixture(scope="module", params=BOTH)
def runs(request, tmp_path_factory):
    return try_modes(tmp_path_factory.mktemp("kernels"), request.param, COMMON)


@pytest.fixture(scope="module")
def real_runs(tmp_path_factory):
    return try_modes(tmp_path_factory.mktemp("kernels"), "gpu", REAL_ONLY, ["-DREAL_GPU"])


@pytest.mark.parametrize("test", ["right", "reset", "memcheck", "racecheck"])
def test_a_correct_program_passes_without_a_warning(runs, test):
    expect(runs[test], "passed")
    assert not runs[test].get("warnings")


def test_a_required_call_must_be_made(runs):
    expect(runs["required"], "rule_violation", "cudaMemcpyAsync is required")


def test_forbidden_calls_are_named_as_written(runs):
    expect(
        runs["forbidden"],
        "rule_violation",
        f"cudaMemcpy is forbidden in this test, but is called at {at('copy')}",
        f"cudaMallocHost is forbidden in this test, but is called at {at('pinned')}",
    )


@pytest.mark.parametrize("test", ["cpu-only", "cpu-only-checked"])
def test_an_answer_without_a_kernel_fails(runs, test):
    expect(runs[test], "rule_violation", "launched no kernel", "the output was right")


def test_a_refused_launch_is_found_on_its_line(runs):
    expect(runs["too-many-threads"], "runtime_error", at("too-many-threads"), "1024")


@pytest.mark.parametrize("test", ["fault", "fault-at-exit"])
def test_a_kernel_fault_is_traced_to_its_launch(runs, test):
    # The emulator knows the line in the kernel itself.
    expect(runs[test], "runtime_error", at("fill" if runs[test].get("emulated") else test))


def test_an_ignored_error_is_a_warning(runs):
    expect(runs["ignored-error"], "passed")
    (warning,) = runs["ignored-error"]["warnings"]
    assert at("ignored-error") in warning and "invalid device ordinal" in warning


def test_asking_for_more_than_any_card_has_is_the_programs_fault(runs):
    expect(runs["greedy"], "runtime_error", "exited with code 1")


def test_memcheck_names_the_line(runs):
    expect(runs["overrun"], "runtime_error", at("overrun"), "write")


def test_racecheck_names_both_lines(runs):
    expect(runs["race"], "runtime_error", at("race-write"), at("race-read"))


def test_a_crash_on_the_host_is_still_one_under_a_sanitizer(runs):
    expect(runs["crash"], "runtime_error", at("crash"), "SIGSEGV")


@needs_gpu
@pytest.mark.parametrize("test", ["graph", "many-launches"])
def test_other_ways_to_launch_pass(real_runs, test):
    expect(real_runs[test], "passed")


@needs_gpu
def test_kernels_and_the_host_print_in_the_order_that_they_do_unobserved(tmp_path):
    program = tmp_path / "unobserved"
    subprocess.run(["nvcc", "-arch=native", DATA / "kernels.cu", "-o", program], check=True)
    printed = subprocess.check_output(["stdbuf", "-oL", program, "prints"], text=True)
    assert sorted(printed.splitlines()) == ["device", "host", "sum 64"]
    runs = try_modes(tmp_path, "gpu", {"prints": {"expect": [{"regex": f"^{printed.strip()}$"}]}})
    expect(runs["prints"], "passed")


@needs_gpu
def test_a_fault_is_traced_behind_thousands_of_launches(real_runs):
    expect(
        real_runs["late-fault"],
        "runtime_error",
        f"{at('late-fault')}: the kernel launched here failed",
    )


@needs_gpu
def test_a_kernel_that_never_ends_is_named(real_runs):
    expect(real_runs["endless"], "timeout", at("endless"), "has not finished")


@needs_gpu
def test_calls_keep_their_names_with_a_default_stream_for_each_thread(tmp_path):
    modes = {name: COMMON[name] for name in ("right", "fault")}
    runs = try_modes(tmp_path, "gpu", modes, ["--default-stream=per-thread"])
    expect(runs["right"], "passed")
    expect(runs["fault"], "runtime_error", at("fault"))
