"""The observer neither disturbs nor accuses the emulator's sample programs on a card."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from courses import SOURCE, Course
from gpu_tasks import CUDA, expect, needs_gpu

pytestmark = needs_gpu

PROGRAMS = SOURCE / "tests" / "data" / "cuda" / "programs"
NAMES = sorted(path.stem for path in PROGRAMS.glob("*.cu"))


def try_sample(folder, name):
    text = (PROGRAMS / f"{name}.cu").read_text()
    headers = {path.name: path.read_text() for path in PROGRAMS.glob("*.h")}
    uses_mpi = "ranks.h" in text
    task = {
        **CUDA,
        "uses": ["openmp", "nccl"] + ["mpi"] * uses_mpi,
        "flags": ["--extended-lambda"],
        "supplied": list(headers),
        "timeout": "60s",
    }
    test = {"name": name, "ranks": 2 if uses_mpi else 1, "expect": [{"text": "expected.txt"}]}
    expected = (PROGRAMS / (f"{name}-2.txt" if uses_mpi else f"{name}.txt")).read_text()
    course = Course(folder / name).write({"course.yaml": "gpus: {share: true}"})
    course.add_task(task, [test], scaffold=headers, testcases={"expected.txt": expected})
    return course.test({"answer.cu": text})


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    with ThreadPoolExecutor(4) as pool:
        return {name: pool.submit(try_sample, folder, name) for name in NAMES}


@pytest.mark.parametrize("name", NAMES)
def test_a_sample_prints_what_it_does_unobserved(results, name):
    result = results[name].result()
    if name == "refused_launches":
        expect(result, "runtime_error", "the launch failed", "the output was right")
    else:
        expect(result, "passed")
