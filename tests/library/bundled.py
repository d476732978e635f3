"""The bundled tasks by language, and copies of them for a scratch course."""

import re

from courses import SOURCE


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
