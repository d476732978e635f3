"""Finding and assigning cards, against a scratch nvidia-smi. No card is used."""

import json
import re
import shutil

import pytest
from courses import Executable, write_files
from gpu_tasks import CUDA, SUM, expect, grade, source, with_cards, with_tool

needs_nvcc = pytest.mark.skipif(not shutil.which("nvcc"), reason="needs nvcc")

LARGE, SMALL = "9.0, Disabled, Sample Large", "8.6, [N/A], Sample Small"
TWO = [("GPU-aa", 3, LARGE), ("GPU-bb", 1, LARGE)]
PRINTS_ITS_CARDS = """
    #include <cstdio>
    #include <cstdlib>
    int main(int count, char **) {
        printf("%s\\n", getenv("CUDA_VISIBLE_DEVICES"));
        return count > 1;
    }"""


def doctor(course, env):
    outcome = course.write({"course.yaml": "{}"}).run("doctor", env=env)
    return "\n".join(line for line in outcome.output.splitlines() if " GPU " in line)


@pytest.mark.parametrize(
    "visible, minors",
    [(None, "31"), ("1", "1"), ("1,0", "13"), ("GPU-b", "1"), ("0,7,1", "3"), ("0,0", "3")],
)
def test_nodes_go_by_minor_number_and_only_visible_cards_count(course, visible, minors):
    said = doctor(course, with_cards(course, TWO, visible))
    assert re.findall(r"Sample Large \(sm_90, /dev/nvidia(\d)\)", said) == list(minors)


@pytest.mark.parametrize("visible", ["", "-1", "NoDevFiles"])
def test_all_cards_can_be_hidden(course, visible):
    assert "names none of" in doctor(course, with_cards(course, TWO, visible))


def test_of_mixed_cards_the_commonest_kind_is_used(course):
    said = doctor(course, with_cards(course, [("GPU-cc", 0, SMALL), *TWO]))
    assert "sm_86" not in said and "only the Sample Large cards are used" in said


def test_a_split_card_is_refused(course):
    assert "MIG" in doctor(course, with_cards(course, [("GPU-aa", 0, "9.0, Enabled, Sample")]))


@pytest.mark.parametrize(
    "complaint, verdict",
    [
        ("Failed to initialize NVML: Driver/library version mismatch", "internal_error"),
        ("No devices were found", "skipped"),
    ],
)
def test_a_driver_that_does_not_answer_gives_no_grade(course, complaint, verdict):
    course.add_task(CUDA, [{"name": "right", "args": "right", "expect": SUM}])
    env = with_tool(course, f"echo '{complaint}'; exit 6")
    status, student = grade(course, source("kernels.cu"), env=env)
    expect(student, verdict, complaint if verdict == "internal_error" else "no NVIDIA GPU")
    assert (status, student["score"]) == (3, None)


@needs_nvcc
def test_runs_get_their_cards_and_a_dead_card_is_no_zero(course):
    tests = [
        {"name": "one", "expect": [{"regex": "^GPU-(aa|bb)$"}]},
        {"name": "two", "gpus": 2, "expect": [{"regex": "^GPU-aa,GPU-bb$"}]},
        {"name": "three", "gpus": 3, "expect": SUM},
        {"name": "fails", "args": "fail", "expect": SUM},
    ]
    # The scratch cards have no device nodes that a sandbox could be given.
    result = course.add_task(CUDA, tests).test(
        {"answer.cu": PRINTS_ITS_CARDS}, "--no-sandbox", env=with_cards(course, TWO)
    )
    one, two, three, fails = result["runs"]
    expect(one, "passed")
    expect(two, "passed")
    expect(three, "skipped", "needs 3 GPUs and this machine has 2")
    expect(fails, "internal_error", "failed its health check")


@needs_nvcc
def test_a_missing_device_node_is_no_zero(course):
    course.add_task(CUDA, [{"name": "one", "expect": SUM}])
    env = with_cards(course, [("GPU-aa", 250, LARGE)])
    result = course.test({"answer.cu": PRINTS_ITS_CARDS}, env=env)
    expect(result, "internal_error", "/dev/nvidia250 is missing")


@needs_nvcc
def test_ranks_share_a_card_only_if_the_course_says_so(course):
    course.add_task({**CUDA, "uses": ["mpi"]}, [{"name": "four", "ranks": 4, "expect": SUM}])
    result = course.test({"answer.cu": PRINTS_ITS_CARDS}, env=with_cards(course, TWO))
    expect(result, "skipped", "needs 4 GPUs", "share: true")


def test_python_workers_share_a_card_without_a_toolkit(course):
    course.write({"course.yaml": "gpus: {share: true}"})
    seen = {"regex": r"\AGPU-aa rank-0\nGPU-aa rank-1\n\z"}
    task = {"language": "python", "uses": ["workers"], "submit": "a.py"}
    course.add_task(task, [{"name": "cards", "ranks": 2, "gpus": "ranks", "expect": [seen]}])
    program = "from os import environ as e\nprint(e['CUDA_VISIBLE_DEVICES'], e['NCCL_HOSTID'])"
    result = course.test({"a.py": program}, "--no-sandbox", env=with_cards(course, TWO[:1]))
    assert result["verdict"] == "passed" and result["runs"][0]["shared_gpu"], result


@pytest.mark.parametrize(
    "version, option",
    [("2022.3.0", "regex"), ("2023.2.2", "regex"), ("2023.3.1", "name"), ("2026.1.0.0", "name")],
)
def test_compute_sanitizer_gets_the_option_that_its_version_has(course, version, option):
    env = with_cards(course, TWO[:1])
    script = f"#!/bin/sh\necho 'NVIDIA (R) Compute Sanitizer'; echo 'Version {version}'\n"
    write_files(course.folder / "tools", {"compute-sanitizer": Executable(script)})
    shows = {
        "extends": ["python"],
        "when": {"gpu": {"rank_environment": {"SEEN": "{kernel_exclude}"}}},
    }
    course.write({"toolchains/shows.yaml": json.dumps(shows)})
    seen = {"regex": f"^--kernel-{option}-exclude$"}
    course.add_task(
        {"language": "shows", "submit": "a.py"}, [{"name": "t", "gpus": 1, "expect": seen}]
    )
    program = "import os\nprint(os.environ['SEEN'])"
    expect(course.test({"a.py": program}, "--no-sandbox", env=env), "passed")
