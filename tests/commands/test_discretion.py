"""What must not reach a student, by a platform's format or by a kit, and what -o may replace."""

import subprocess
import zipfile

import pytest
from classroom import RIGHT, SCAFFOLD, TASK, TESTS, Classroom
from courses import pargrade
from kit_tasks import CHECKER, GENERATOR, add_plain, contents, make_kit, self_test

FORMATS = ["gradescope", "autolab", "junit"]
GIVEN = {"name": "given", "stdin": "given.in", "expect": {"table": "given.txt"}}


@pytest.fixture(scope="module")
def faulty(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("faulty"))
    checked = {"name": "checked", "expect": [{"checker": "check.sh"}]}
    checker = {"check.sh": "echo SECRET-key >&2; exit 1\n"}
    room.add_task(TASK, [*TESTS, checked], scaffold=SCAFFOLD, testcases=checker, reference=RIGHT)
    room.enrol(ann=RIGHT)
    room.list("bob", room.folder / "SECRET-folder" / "bob")
    room.grade(status=3)
    adjusted = room.run("adjust", "task", "ann", "--points", 1, "--why", "w", "--who", "SECRET-ta")
    assert adjusted.status == 0, adjusted
    return room


def joined(room, *words):
    with room.started(*words, stderr=subprocess.STDOUT) as process:
        return process.communicate()[0].decode()


@pytest.mark.parametrize("form", FORMATS)
def test_a_platform_gets_no_internal_error_and_staff_do(faulty, form):
    exported = ("export", "task", "-f", form, "--student")
    for words in ((*exported, "ann"), ("test", "task", faulty.hand_in(RIGHT), "-f", form)):
        outcome = faulty.run(*words)
        assert "SECRET" not in outcome.output and "could not be graded yet" in outcome.output
        assert "SECRET-key" in outcome.errors
        assert "SECRET-key" in faulty.run(*words, "--show-hidden").output
    assert "SECRET" not in faulty.run(*exported, "bob").output
    assert "SECRET-folder" in faulty.run(*exported, "bob", "--show-hidden").output


def test_joined_streams_hold_no_secret_and_end_in_the_scores(faulty):
    faulty.add_task(TASK, [{"name": "t", "SECRET-key": 1}], name="broken", scaffold=SCAFFOLD)
    for task in ("task", "broken"):
        words = ("test", task, faulty.hand_in(RIGHT), "-f", "autolab")
        said = joined(faulty, *words)
        assert "SECRET" not in said and said.endswith(f'{{"scores": {{"{task}": null}}}}\n')
        assert "SECRET-key" in faulty.run(*words).errors


@pytest.mark.slow
def test_a_hidden_run_cannot_put_its_input_into_the_reason_for_a_skip(course):
    program = r"""#include <cstdio>
#include <cstdlib>
int main(int, char **argv) {
    FILE *events = fopen(getenv("PARGRADE_EVENTS"), "a");
    fprintf(events, "{\"event\":\"unsupported\",\"feature\":\"%s\"}\n", argv[1]);
    return fclose(events);
}
"""
    hidden = {"name": "h", "hidden": True, "gpus": 1, "args": ["SECRET"], "exit": 0}
    real = {**hidden, "name": "real", "emulate": False}
    course.add_task({"language": "cuda", "submit": "a.cu"}, [hidden, real])
    assert "SECRET" in course.test({"a.cu": program}, "--emulate", "--show-hidden")["message"]
    result = course.test({"a.cu": program}, "--emulate")
    assert result["verdict"] == "skipped" and "SECRET" not in str(result)
    assert "real GPU" in result["runs"][1]["message"]


def test_a_kit_leaves_out_a_cadence(course):
    speed = {"by": "cadence", "every": "1s", "done": "^42$", "scale": {"1": 1, "2": 0}}
    add_plain(course, [{**GIVEN, "speed": speed}])
    kit = make_kit(course)
    assert "cadence" not in (kit / "task.pargrade/testcases/task/tests.yaml").read_text()
    assert "its speed is measured against the reference" in (kit / "README.md").read_text()


@pytest.mark.parametrize(
    "secret", [{"generate": "data/it.sh", "exit": 0}, {"expect": {"checker": "data/it.sh"}}]
)
@pytest.mark.parametrize("visible", [{}, {"generate": {"program": "open.sh", "args": [1, 2]}}])
def test_a_kit_takes_no_secret_program_with_a_folder(course, secret, visible):
    tests = [
        {"name": "v", "files": ["data"], "exit": 0, **visible},
        {"name": "h", "hidden": True, **secret},
    ]
    add_plain(course, tests, testcases={"data/it.sh": CHECKER, "open.sh": GENERATOR})
    outcome = course.run("kit", "task", "-o", course.folder / "kit")
    assert outcome.status == 2 and "testcases/task/data/it.sh is a " in outcome.errors, outcome
    assert not (course.folder / "kit").exists()


def test_a_self_test_mentions_the_rubric(course):
    add_plain(course).write({"course.yaml": "tasks: {task: {rubric: {style: 2, report: 3}}}\n"})
    kit = make_kit(course)
    assert "Staff mark up to 5 more" in (kit / "README.md").read_text()
    assert "points that staff mark by hand: up to 5 more" in pargrade("test", cwd=kit).output
    assert self_test(kit)["rubric_points"] == course.test({"answer.c": ""})["rubric_points"] == 5


@pytest.mark.parametrize(
    "command, name",
    [("kit", "a.zip"), ("kit", "a.tgz"), ("autograder", "a.zip"), ("release", "a.zip")],
)
def test_an_archive_replaces_only_one_of_its_kind(tmp_path, command, name):
    room, target = Classroom(tmp_path), tmp_path / name
    room.set_task(reference=RIGHT)
    words = [command, "task", "-o", target]
    if command == "release":
        room.enrol(zoë=RIGHT)
        room.grade()
        words.append("--yes")
    with zipfile.ZipFile(target, "w") as archive:
        archive.writestr("thesis.tex", "mine")
    for other in (target.read_bytes(), b"no archive"):
        target.write_bytes(other)
        refused = room.run(*words)
        assert refused.status == 2 and "exists, and is not" in refused.errors, refused
        assert target.read_bytes() == other
    target.write_bytes(b"")
    assert [room.run(*words).status for _ in range(2)] == [0, 0] and contents(target)
