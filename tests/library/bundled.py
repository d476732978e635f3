"""The bundled tasks by language, and copies of them for a scratch course."""

import re

import pytest
from courses import SOURCE
from gpu_tasks import GPUS


def tasks_in(*languages):
    return sorted(
        path.parent.name
        for path in SOURCE.glob("scaffolds/*/task.yaml")
        if re.search(r"^language: (\S+)", path.read_text(), re.M)[1] in languages
    )


def add_untimed(course, task):
    """Without the tests that have speed marks, whose verdicts depend on the machine."""
    path = course.add_bundled(task).root / "testcases" / task / "tests.yaml"
    tests = re.split(r"^(?=- name:)", path.read_text(), flags=re.M)
    path.write_text("".join(test for test in tests if "\n  speed:" not in test))
    return course


def reference_of(task):
    [path] = [path for path in (SOURCE / "reference" / task).iterdir() if path.is_file()]
    return path


def assert_all_pass(result):
    runs = result["runs"]
    if result["verdict"] == "skipped" and "pargrade-frameworks" in result["message"]:
        pytest.skip("scripts/frameworks installs what this needs")
    # One process cannot make several cards out of one.
    possible = [run for run in runs if not (run["ranks"] == 1 and run.get("gpus", 0) > GPUS > 0)]
    assert possible and not [run for run in possible if run["verdict"] != "passed"], result
