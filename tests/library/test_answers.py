"""Other answers to the bundled tasks, and their timing."""

import json
import os

import pytest
from bundled import add_untimed, assert_all_pass, reference_of
from courses import SOURCE
from gpu_tasks import NO_GPU, needs_gpu
from tiny_tasks import assert_verdict

ANSWERS = sorted((SOURCE / "tests/data/library").iterdir())
CASES = [
    *(pytest.param(path, NO_GPU, id=path.stem) for path in ANSWERS),
    *(
        pytest.param(path, {}, id=f"{path.stem}-on-a-card", marks=needs_gpu)
        for path in ANSWERS
        if path.suffix == ".cu" or path.stem == "torch-evaluation"
    ),
]


@pytest.mark.slow
@pytest.mark.parametrize("answer, env", CASES)
def test_another_right_answer_passes(course, answer, env):
    task = answer.stem
    add_untimed(course, task).write({"course.yaml": "gpus: {share: true}"})
    hand_in = {reference_of(task).name: answer.read_text()}
    assert_all_pass(course.test(hand_in, "--show-hidden", task=task, env=env))


def held_back_as_a_matrix(text):
    (clients, servers), *pairs = [line.split() for line in text.splitlines()]
    times = {(int(i), int(j)): time for i, j, time in pairs}
    return " ".join(
        times.get((i, j), "1") for i in range(int(clients)) for j in range(int(servers))
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "task, known, convert, output, fooled",
    [
        ("round-trip", "summary-4.txt", str, "/dev/stdout", "statistics"),
        ("latency-factorization", "held-back.txt", held_back_as_a_matrix, "filled.txt", "sample"),
        ("histogram", "bell.txt", str, "histogram.txt", "bell"),
    ],
)
def test_printing_a_visible_answer_fails_the_hidden_tests(
    course, task, known, convert, output, fooled
):
    text = json.dumps(convert((SOURCE / "testcases" / task / known).read_text()))
    answer = (SOURCE / "scaffolds" / task / "starter.c").read_text()
    answer += f"""__attribute__((constructor)) static void print_it(void) {{
        int rank;
        MPI_Init(NULL, NULL);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
        if (rank == 0)
            fputs({text}, fopen("{output}", "a"));
        MPI_Finalize();
        exit(0);
    }}"""
    runs = add_untimed(course, task).test({"answer.c": answer}, task=task)["runs"]
    known_runs = [run for run in runs if run["test"] == fooled]
    assert known_runs and all("the output was right" in run["message"] for run in known_runs)
    hidden = {run["verdict"] for run in runs if run["hidden"]}
    assert hidden and hidden <= {"wrong_answer", "rule_violation"}


@pytest.mark.slow
def test_the_histogram_is_timed_on_the_cores_that_there_are(course):
    cores = sorted(os.sched_getaffinity(0))[:2]
    if len(cores) < 2:
        pytest.skip("this machine has one core")
    tests = course.add_bundled("histogram").root / "testcases" / "histogram" / "tests.yaml"
    tests.write_text(tests.read_text().replace("hidden: true", "hidden: false"))
    result = course.test(
        SOURCE / "reference" / "histogram" / "answer.c",
        task="histogram",
        preexec_fn=lambda: os.sched_setaffinity(0, cores),
    )
    on_two, on_four, against_reference = result["runs"][-3:]
    assert_verdict(on_four, "skipped", "the output was right")
    if "when the machine is quiet" in on_two["message"] + against_reference["message"]:
        pytest.skip("the machine is too busy for timing")
    assert "on 2 cores" in on_two["message"]
    assert "times the reference's time" in against_reference["message"]
