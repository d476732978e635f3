"""The bundled CUDA tasks verify, emulated and on a card."""

import re

import pytest
from bundled import tasks_in
from courses import SOURCE
from gpu_tasks import BOTH, GPUS, NO_GPU

# How many of each task's runs are timed, and so need a card.
TIMED_RUNS = {"stencil": 3, "sediment": 1, "triangles": 2, "motion-search": 1, "telescope": 1}


@pytest.mark.parametrize("device", BOTH)
@pytest.mark.parametrize("task", tasks_in("cuda"))
def test_the_task_verifies(course, task, device):
    course.add_bundled(task).write({"course.yaml": "gpus: {share: true}"})
    emulated = device == "emulated"
    outcome = course.run("verify", task, "--allow-skipped", env=NO_GPU if emulated else {})
    assert outcome.status == 0, outcome.output + outcome.errors
    assert ("emulated" in outcome.output) == emulated

    # Only right answers are left incomplete, and only by runs that this machine cannot do.
    variants = (SOURCE / "reference" / task / "wrong").iterdir()
    slow = [f"wrong/{path.name}" for path in variants if "expect: too_slow" in path.read_text()]
    expected = {}
    if emulated and task in TIMED_RUNS:
        expected = dict.fromkeys(["reference", *slow], str(TIMED_RUNS[task]))
    if not emulated and task == "skeletons" and GPUS < 4:
        # One process cannot make several cards out of one.
        expected = {"reference": str(sum(cards > GPUS for cards in (2, 4)))}
    left_open = dict(re.findall(rf"^skipped +{task}: (\S+) +(\d+) of", outcome.output, re.M))
    assert left_open == expected
