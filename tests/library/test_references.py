"""Each reference passes every untimed test 20 times, and under the sanitizers."""

import json
import re

import pytest
from bundled import add_untimed, assert_all_pass, reference_of, tasks_in
from gpu_tasks import needs_gpu

pytestmark = pytest.mark.slow
ON_THE_CPU, ON_A_CARD = tasks_in("c", "c++"), tasks_in("cuda")
HOSTED = tasks_in("spark", "hadoop", "tensorflow", "pytorch")


def assert_passes(course, task, **settings):
    path = add_untimed(course, task).root / "testcases" / task / "tests.yaml"
    path.write_text(re.sub(r"^  (sanitize|repeat):.*\n", "", path.read_text(), flags=re.M))
    course.write({"course.yaml": json.dumps({"defaults": settings, "gpus": {"share": True}})})
    assert_all_pass(course.test(reference_of(task), "--show-hidden", task=task))


@pytest.mark.parametrize(
    "task", [*ON_THE_CPU, *HOSTED, *(pytest.param(t, marks=needs_gpu) for t in ON_A_CARD)]
)
def test_twenty_times_out_of_twenty(course, task):
    assert_passes(course, task, repeat=20)


@pytest.mark.parametrize("task", ON_THE_CPU)
def test_under_asan_and_ubsan(course, task):
    assert_passes(course, task, sanitize=True)


@needs_gpu
@pytest.mark.parametrize("tool", ["memcheck", "racecheck"])
@pytest.mark.parametrize("task", ON_A_CARD)
def test_under_compute_sanitizer(course, task, tool):
    assert_passes(course, task, sanitize=tool)
