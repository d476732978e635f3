"""Speed marks for a stream of batches, rates, and tests that the emulator leaves out."""

import pytest

C = {"language": "c", "submit": "answer.c"}
# No noise decides a verdict: only a batch that sleeps for longer than the scale is slow.
CADENCE = {"by": "cadence", "every": "300ms", "done": "^done$", "scale": {"1": 1, "1.1": 0}}
PROGRAM = r"""
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
int main(void) {
    int batch = 1;
    for (int value; scanf("%%d", &value) == 1; batch++) {
        %s;
    }
}
"""
ANSWER = r'printf("%d\ndone\n", value * value); fflush(stdout)'


def time_it(course, body, reference=ANSWER, lines="3\r\n\r\n4\r\n5", speed=CADENCE, **changes):
    test = {"name": "stream", "stdin": "in", "expect": [{"table": "out"}], "speed": speed}
    course.add_task(
        C,
        [{**test, **changes}],
        testcases={"in": lines, "out": "9\ndone\n16\ndone\n25\ndone\n"},
        reference={"answer.c": PROGRAM % reference},
    )
    return course.test({"answer.c": PROGRAM % body})["runs"][0]


def sleeping_in(batch):
    return f"usleep(batch == {batch} ? 700000 : 0); {ANSWER}"


def check(run, verdict, words):
    assert run["verdict"] == verdict and words in run["message"], run


def test_the_first_batch_is_not_timed(course):
    check(time_it(course, sleeping_in(1)), "passed", "times the cadence")


@pytest.mark.parametrize("batch", [2, 3])
def test_one_slow_batch_loses_the_marks(course, batch):
    run = time_it(course, sleeping_in(batch))
    check(run, "too_slow", f"batch {batch}, the slowest")
    assert run["score"] == 0


def test_a_cadence_that_the_reference_misses_is_no_zero(course):
    run = time_it(course, sleeping_in(2), reference=sleeping_in(2))
    check(run, "internal_error", "the reference itself takes")


def test_input_is_held_back_until_the_answer_is_out(course):
    run = time_it(course, f'scanf(" "); {ANSWER}', timeout="2s")
    if run["verdict"] == "internal_error" and "quiet" in run["message"]:
        pytest.skip("the machine is too busy to tell a timeout")
    check(run, "timeout", "0 of 3 batches answered")


def test_answers_that_come_before_their_batch_do_not_count(course):
    run = time_it(course, r'printf("9\ndone\n16\ndone\n25\ndone\n"); break')
    check(run, "rule_violation", "without answering batch")


def test_results_cannot_be_filled_in_afterwards(course):
    body = (
        r'printf("%d\ndone\n", batch == 1 ? 0 : value * value); fflush(stdout);'
        r'if (batch == 3) { fcntl(1, F_SETFL, 0); return pwrite(1, "9", 1, 0) != 1; }'
    )
    check(time_it(course, body), "rule_violation", "changed output")


def test_a_pattern_that_the_reference_never_prints_is_the_tasks_fault(course):
    run = time_it(course, ANSWER, speed={**CADENCE, "done": "finished"}, timeout="2s")
    check(run, "internal_error", "fed one line at a time")


def test_one_line_is_no_stream(course):
    check(time_it(course, ANSWER, lines="3 4 5\n"), "internal_error", "at least two lines")


def test_work_gives_a_rate(course):
    speed = {"by": "reference", "work": "6e10 FLOP", "scale": {"50": 1, "60": 0}}
    body = f"usleep(50000); {ANSWER}"
    run = time_it(course, body, reference=body, speed=speed)
    if run["verdict"] == "internal_error" and "quiet" in run["message"]:
        pytest.skip(run["message"])
    check(run, "passed", " GFLOP/s: ")
    assert float(run["message"].split()[0]) == pytest.approx(60 / run["seconds"], rel=0.06)


@pytest.mark.parametrize(
    "changes, words",
    [
        ({"speed": {**CADENCE, "every": "10ms"}}, "under 100 ms cannot be timed"),
        ({"speed": {**CADENCE, "done": "("}}, "parenthesis"),
        ({"speed": {**CADENCE, "done": None}}, "done"),
        ({"speed": {**CADENCE, "work": "1 FLOP"}}, "has no rate"),
        ({"speed": {**CADENCE, "scale": {"1": 0, "2": 1}}}, "slowest batch"),
        ({"speed": {**CADENCE, "by": "reference"}}, "goes with `by: cadence`"),
        ({"speed": {"by": "reference", "work": "12", "scale": {"1": 1, "2": 0}}}, "its unit"),
        ({"speed": CADENCE, "stdin": None}, "lines of standard input"),
        ({"emulate": False}, "cuda"),
    ],
)
def test_a_slip_is_refused_with_its_place(course, changes, words):
    test = {"name": "stream", "stdin": "in", "expect": [], **changes}
    course.add_task(C, [test], testcases={"in": "1\n2\n"}, reference={"answer.c": ""})
    outcome = course.run("verify")
    assert outcome.status == 2 and "tests.yaml:1:" in outcome.errors, outcome
    assert words in outcome.errors.splitlines()[0]
