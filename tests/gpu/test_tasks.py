"""The bundled CUDA tasks verify, emulated and on a card."""

import pytest
from gpu_tasks import BOTH, GPUS, NO_GPU


@pytest.mark.parametrize("device", BOTH)
@pytest.mark.parametrize("task", ["reduction", "integral", "data-parallel", "skeletons"])
def test_a_bundled_task_verifies(course, task, device):
    course.add_bundled(task).write({"course.yaml": "gpus: {share: true}"})
    emulated = device == "emulated"
    # One process cannot make several cards out of one.
    lacks_cards = task == "skeletons" and not emulated and GPUS < 4
    flags = ["--allow-skipped"] if lacks_cards else []
    outcome = course.run("verify", task, *flags, env=NO_GPU if emulated else {})
    assert outcome.status == 0, outcome.output + outcome.errors
    assert ("emulated" in outcome.output) == emulated
