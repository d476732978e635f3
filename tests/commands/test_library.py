"""The bundled MPI tasks and the demo. The CUDA tasks are verified in tests/gpu."""

import subprocess

import pytest
from courses import SOURCE, environment


@pytest.mark.parametrize("task", ["max-pooling", "derivative", "tf-icf"])
def test_the_task_verifies(course, task):
    outcome = course.add_bundled(task).run("verify", task)
    assert outcome.status == 0, outcome.output
    variants = len(list((SOURCE / "reference" / task / "wrong").iterdir()))
    assert f"{variants + 2} held, 0 failed, 0 skipped" in outcome.output


@pytest.mark.slow
def test_the_demo_grades_its_class(tmp_path):
    done = subprocess.run(
        [SOURCE / "scripts" / "demo", tmp_path / "build"],
        env=environment(TMPDIR=tmp_path),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert (
        "8 students: 2 passed, 1 wrong answer, 1 compile error, 1 runtime error, 1 timeout, "
        "1 deadlock, 1 missing"
    ) in done.stdout
