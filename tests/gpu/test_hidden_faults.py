"""What a GPU hides gets one verdict: on the emulator, on a card, and on a stand-in for a card."""

import pytest
from courses import Course, write_files
from gpu_tasks import BOTH, CUDA, SUM, expect, place, runs_by_test, source, with_cards

FAULTS = {
    "overrun": "out of bounds",
    "no-barrier": "race",
    "unset-sum": "the result depends on memory that was never set",
    "unset-most": "the result depends on memory that was never set",
    "unset-factor": "the result depends on memory that was never set",
    "order": "the result depends on the order in which threads run",
}
RIGHT = ["right", "unset-unused", "flag"]
ANSWER = {"answer.cu": source("hidden.cu")}

# The emulator without its checks, and with zeros in fresh memory, hides as much as a card.
STAND_IN = """
when:
  gpu:
    compiler: ["{lent}/bin/pargrade-cuda-cpu", -DSTAND_IN]
    environment:
      PARGRADE_CUDA_CPU_CHECKS: "0"
      PARGRADE_CUDA_CPU_SOURCES: "{lent}/cuda-cpu/cuda-cpu"
      PARGRADE_CUDA_CPU_RUNTIME: "{lent}/cuda-cpu/runtime"
    rank_environment: {PARGRADE_CUDA_CHANCE: "1"}
    parts:
      gpu:
        steps:
          - [gcc, -shared, -xc, /dev/null, -o, out/observer.so]
          - [cp, /bin/true, out/gpu-check]
      cuda-cpu:
        for: build
        sources: [cuda-cpu, common, count]
        steps:
          - [env, "PARGRADE_CUDA_CPU_SOURCES={root}/work/cuda-cpu",
             "{lent}/bin/pargrade-cuda-cpu", --build-runtime, out/runtime]
          - [cp, -r, cuda-cpu, out/]
"""
TOOLKIT = ["tools/nvcc", "lib/libcudart.so", "include/cuda_runtime_api.h"]


def on_stand_in(course, answer):
    course.write({"toolchains/cuda.yaml": STAND_IN})
    write_files(course.folder, {name: "#!/bin/sh\n" for name in TOOLKIT})
    (course.folder / TOOLKIT[0]).chmod(0o755)
    env = with_cards(course, [("GPU-aa", 0, "9.0, Disabled, Sample")])
    # The scratch card has no device nodes that a sandbox could be given.
    result = course.test(answer, "--no-sandbox", env=env)
    assert result["runs"] and not result["emulated"], result
    return {run["test"]: run for run in result["runs"]}


def mode(name, **more):
    return {"name": name, "args": name, "expect": SUM, **more}


@pytest.fixture(scope="module", params=[*BOTH, "stand-in"])
def runs(request, tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("hidden"))
    course.add_task(CUDA, [mode(name) for name in [*FAULTS, *RIGHT, "aborts"]])
    if request.param == "stand-in":
        return on_stand_in(course, ANSWER)
    return runs_by_test(course, source("hidden.cu"), request.param)


@pytest.mark.parametrize("name", FAULTS)
def test_a_hidden_fault_is_named_by_line(runs, name):
    expect(runs[name], "runtime_error", f"{place('hidden.cu', name)}: {FAULTS[name]}")


def test_both_sides_of_a_race_are_named(runs):
    expect(runs["no-barrier"], "runtime_error", place("hidden.cu", "written"))
    expect(runs["order"], "runtime_error", place("hidden.cu", "part"))


def test_a_race_is_named_beside_the_crash_that_follows_it(runs):
    run = runs["aborts"]
    expect(run, "runtime_error")
    if run.get("emulated"):
        assert f"{place('hidden.cu', 'lost-update')}: race" in run["warnings"][0]


@pytest.mark.parametrize("name", RIGHT)
def test_a_doubt_that_the_result_does_not_bear_out_costs_nothing(runs, name):
    expect(runs[name], "passed")
    assert bool(runs[name].get("warnings")) == (name == "flag")


@pytest.mark.slow
def test_a_test_that_needs_a_real_gpu_is_not_audited(course):
    course.add_task(CUDA, [mode("overrun", emulate=False)])
    expect(on_stand_in(course, ANSWER)["overrun"], "passed")


@pytest.mark.slow
def test_a_finding_that_the_reference_has_too_is_the_tasks_fault(course):
    course.add_task(CUDA, [mode("overrun")], reference=ANSWER)
    expect(on_stand_in(course, ANSWER)["overrun"], "internal_error", "the task's own reference")


@pytest.mark.slow
def test_a_program_that_only_a_card_runs_keeps_its_verdict_and_is_told(course):
    text = "#ifndef STAND_IN\n#error only for a card\n#endif\n" + source("hidden.cu")
    course.add_task(CUDA, [mode("right")])
    run = on_stand_in(course, {"answer.cu": text})["right"]
    expect(run, "passed")
    assert "was not checked for races" in run["warnings"][0]
