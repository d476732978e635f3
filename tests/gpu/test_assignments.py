"""The larger bundled CUDA tasks verify, emulated and on a card."""

import re

import pytest
from courses import SOURCE
from gpu_tasks import BOTH, NO_GPU

# How many of each task's runs are timed, and so need a card.
TIMED_RUNS = {
    "stencil": 3,
    "sediment": 1,
    "triangles": 1,
    "graph-spmv": 0,
    "genetic": 0,
    "motion-search": 1,
    "distributed-evaluation": 0,
    "telescope": 1,
}


@pytest.mark.parametrize("device", BOTH)
@pytest.mark.parametrize("task", TIMED_RUNS)
def test_the_task_verifies(course, task, device):
    course.add_bundled(task).write({"course.yaml": "gpus: {share: true}"})
    emulated = device == "emulated"
    outcome = course.run("verify", task, "--allow-skipped", env=NO_GPU if emulated else {})
    assert outcome.status == 0, outcome.output + outcome.errors
    assert ("emulated" in outcome.output) == emulated

    # Only right answers are left open, and only by their timed runs.
    variants = (SOURCE / "reference" / task / "wrong").iterdir()
    slow = [f"wrong/{path.name}" for path in variants if "expect: too_slow" in path.read_text()]
    right = ["reference", *slow] if emulated and TIMED_RUNS[task] else []
    left_open = re.findall(rf"^skipped +{task}: (\S+) +(\d+) of", outcome.output, re.MULTILINE)
    assert dict(left_open) == {name: str(TIMED_RUNS[task]) for name in right}
