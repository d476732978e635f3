"""A serial answer earns at most half, a naive one is told its flaw, and a reference no other."""

import shutil

import pytest
from bundled import add_untimed, assert_all_pass, reference_of, tasks_in
from gpu_tasks import NO_GPU
from naive import naive_answer

TRUE_OF_REFERENCE = {
    "graph-spmv": {"uncoalesced", "divergence"},  # rows of unequal length, merged by one thread
    "telescope": {"contended_atomic"},  # many baselines fall on one cell
    "tf-icf": {"handmade_collective", "imbalance"},  # sends to each peer; random documents
    "triangles": {"contended_atomic"},  # the degrees of hubs
}
QUICK = ("latency-factorization",)
TASKS = [
    task if task in QUICK else pytest.param(task, marks=pytest.mark.slow)
    for task in tasks_in("c", "c++", "cuda")
]


def graded(course, task, source):
    return course.test({reference_of(task).name: source}, "--show-hidden", task=task, env=NO_GPU)


@pytest.mark.parametrize("task", TASKS)
def test_a_serial_answer_earns_at_most_half(course, task):
    [serial] = reference_of(task).parent.glob("wrong/serial.*")
    result = graded(add_untimed(course, task), task, serial.read_text())
    assert result["complete"] and result["earned"] <= result["max_score"] / 2
    assert {run["verdict"] for run in result["runs"]} <= {"passed", "rule_violation"}


@pytest.mark.parametrize("task", TASKS)
def test_a_naive_answer_is_told_its_flaw(course, task):
    kind, source = naive_answer(task)
    result = graded(add_untimed(course, task), task, source)
    assert_all_pass(result)
    assert kind in [advice["kind"] for advice in result["advice"]]


# Beside a reference, advice that it gets too would be left out.
@pytest.mark.parametrize("task", TASKS)
def test_a_reference_is_told_only_what_is_true_of_it(course, task):
    shutil.rmtree(add_untimed(course, task).root / "reference" / task)
    result = graded(course, task, reference_of(task).read_text())
    assert not [warning for run in result["runs"] for warning in run["warnings"]]
    assert any("parallelism" in run for run in result["runs"])
    assert {advice["kind"] for advice in result["advice"]} <= TRUE_OF_REFERENCE.get(task, set())
