"""What only a card can show: GPU time, strangers on the card, and what a sandbox sees of it."""

import shutil
import subprocess
from contextlib import contextmanager

import pytest
from gpu_tasks import CUDA, DATA, SUM, expect, needs_gpu, source

pytestmark = needs_gpu

# So wide that no noise decides a verdict: the slow answers take 10 and some 100 times as long.
TIMED = {
    "name": "timed",
    "args": "1000000",
    "expect": [{"reference": True}],
    "speed": {"by": "reference", "scale": {"3": "100%", "5": "0%"}},
}
BUILD_FILES = {
    "make": {"Makefile": "program:\n\tnvcc -c answer.cu\n\tnvcc answer.o -o $@\n"},
    "cmake": {
        "CMakeLists.txt": "cmake_minimum_required(VERSION 3.18)\nproject(sample CUDA)\n"
        "add_executable(program answer.cu)\n"
    },
}


def time_it(course, prefix="", **changes):
    text = source("speed.cu")
    course.add_task(CUDA, [{**TIMED, **changes}], reference={"answer.cu": text})
    return course.test({"answer.cu": f"{prefix}\n{text}"})["runs"][0]


@pytest.fixture(scope="module")
def stranger(tmp_path_factory):
    program = tmp_path_factory.mktemp("stranger") / "stranger"
    subprocess.run(["nvcc", "-arch=native", DATA / "stranger.cu", "-o", program], check=True)

    @contextmanager
    def start(mode):
        with subprocess.Popen([program, mode], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as it:
            assert it.stdout.readline() == b"ready\n"
            yield

    return start


def test_the_reference_earns_its_own_marks(course):
    expect(time_it(course), "passed", "times the reference's GPU time")


def test_more_gpu_time_is_too_slow(course):
    expect(time_it(course, "#define REPEATS 10"), "too_slow", "earns 0%")


@pytest.mark.parametrize("timed", [True, False])
def test_kernels_and_copies_are_set_beside_the_references(course, timed):
    text = source("speed.cu")
    test = {key: value for key, value in TIMED.items() if timed or key != "speed"}
    course.add_task(CUDA, [test], reference={"answer.cu": text})
    (run,) = course.test({"answer.cu": f"#define REPEATS 10\n{text}"})["runs"]
    kernel, copy, references_kernel, _ = run["gpu_profile"]
    assert (kernel["name"], kernel["calls"]) == ("iterate_all", 10)
    assert (kernel["blocks"], kernel["threads"], kernel["occupancy"]) == (4, 64, 1)
    assert (copy["name"], copy["bytes"]) == ("copy from the GPU", 1024)
    assert (references_kernel["reference"], references_kernel["calls"]) == (True, 1)


def test_work_on_the_cpu_is_charged(course):
    expect(time_it(course, "#define ON_THE_CPU"), "too_slow", "extra work on the CPU")


def test_a_reference_that_is_too_short_is_the_tasks_fault(course):
    expect(time_it(course, args="1"), "internal_error", "too little to time")


def test_a_busy_card_times_nothing(course, stranger):
    with stranger("spin"):
        expect(time_it(course), "internal_error", "kept busy by someone else")


def test_a_full_card_is_no_zero_and_is_not_remembered(course, stranger):
    course.add_task(CUDA, [{"name": "large", "args": "gigabytes", "expect": SUM}])
    answer = {"answer.cu": source("kernels.cu")}
    with stranger("fill"):
        result = course.test(answer)
    expect(result, "internal_error", "filled by someone else")
    assert result["score"] is None
    expect(course.test(answer), "passed")


def test_runs_that_fill_the_card_for_each_other_are_tried_again_alone(course):
    test = {"name": "most", "params": {"n": [1, 2, 3]}, "args": "most {n}", "expect": SUM}
    result = course.add_task(CUDA, [test]).test({"answer.cu": source("kernels.cu")}, "-j", "3")
    assert [run["verdict"] for run in result["runs"]] == ["passed"] * 3


def test_a_run_sees_one_card_and_a_build_none(course):
    text = """
        #include <cstdio>
        #include <glob.h>
        #if __has_include("/dev/nvidiactl")
        #error the build sees a GPU
        #endif
        int main() {
            glob_t nodes;
            int devices = 0;
            glob("/dev/nvidia[0-9]*", 0, nullptr, &nodes);
            cudaGetDeviceCount(&devices);
            printf("%zu node, %d device\\n", nodes.gl_pathc, devices);
        }"""
    course.add_task(CUDA, [{"name": "one", "expect": [{"regex": "^1 node, 1 device$"}]}])
    expect(course.test({"answer.cu": text}), "passed")


@pytest.mark.parametrize("tool", BUILD_FILES)
def test_a_build_tool_makes_a_program_that_is_observed(course, tool):
    if not shutil.which(tool, path="/usr/local/bin:/usr/bin"):
        pytest.skip(f"needs {tool}")
    task = {**CUDA, "require_kernel": True, "build": {"tool": tool, "target": "program"}}
    tests = [{"name": "right", "args": "right", "expect": SUM}]
    course.add_task(task, tests, scaffold=BUILD_FILES[tool])
    expect(course.test({"answer.cu": source("kernels.cu")}), "passed")


def test_a_static_runtime_is_no_zero(course):
    scaffold = {
        "Makefile": "program:\n\tPATH=$$PARGRADE_PATH nvcc -arch=all-major answer.cu -o $@\n"
    }
    task = {**CUDA, "require_kernel": True, "build": {"tool": "make", "target": "program"}}
    course.add_task(task, [{"name": "right", "args": "right", "expect": SUM}], scaffold=scaffold)
    expect(course.test({"answer.cu": source("kernels.cu")}), "internal_error", "-cudart shared")
