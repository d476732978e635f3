"""A platform's own list as the roster, with patterns in course.yaml."""

import shutil

import pytest
from classroom import RIGHT, WRONG
from courses import SOURCE
from git_servers import make_repository

SAMPLES = SOURCE / "tests/data/gradebooks"


def test_one_canvas_file_is_both_the_roster_and_the_gradebook(room):
    for login, files in {"one": RIGHT, "two": WRONG, "three": RIGHT}.items():
        make_repository(room.repository(f"task-{login}"), files)
    room.configure(repo=f"file://{room.root}/repos/{{task}}-{{sis_login_id}}")
    said = room.grade("--roster", SAMPLES / "canvas.csv").errors
    assert "the posting policy row, the Points Possible row, the test student" in said
    assert room.column("score") == {"9001": 10, "9002": 0, "9003": 10}
    outcome = room.run("export", "task", "-f", "canvas", "--into", SAMPLES / "canvas.csv")
    cells = [line.split(",")[7] for line in outcome.output.splitlines()[3:]]
    assert (outcome.status, cells) == (0, ["10.00", "0.00", "10.00", ""])


def test_a_task_has_its_own_pattern_and_a_student_may_lack_a_username(room):
    for login, (first, second) in {"one": (WRONG, RIGHT), "two": (RIGHT, WRONG)}.items():
        files = {"answer.c": first["answer.c"], "hw/task/answer.c": second["answer.c"]}
        make_repository(room.repository(login), files)
    room.configure(
        repo="elsewhere/{id}",
        folder="hw/{task}",
        tasks={"task": {"repo": "repos/{github_username}"}},
    )
    shutil.copy(SAMPLES / "github-classroom.csv", room.roster)
    assert "lacks a value for the pattern:\n  00125\n" in room.grade().errors
    assert room.column("verdict") == {
        "00123": "passed",
        "00124": "wrong_answer",
        "00125": "missing",
    }
    room.roster.write_text(room.roster.read_text().replace('"00125",""', '"00125","one"'))
    assert "[shared]" in room.grade(status=3).output
    assert room.column("verdict")["00125"] == "passed"


def test_a_relative_pattern_starts_at_the_course_and_moves_with_it(room):
    make_repository(room.repository("one"), RIGHT)
    room.configure(repo="./repos/{id}")
    roster = room.folder / "list.csv"
    roster.write_text("id\none\n")
    room.grade("--roster", roster)
    room.let_pass(1000)
    room.grade()
    before = room.column("first_seen")
    room.move_to(room.folder / "moved")
    room.grade()
    roster.unlink()
    assert "is gone" in room.grade().errors
    assert (room.column("score"), room.column("first_seen")) == ({"one": 10}, before)


@pytest.mark.parametrize(
    "line, complaint",
    [
        ("repo: repos/{login}", "course.yaml:1:7: {login} is no column of the roster; use {id}"),
        ("repo: ''", "course.yaml:1:7: repo is one line"),
        ("repo: {id}", "course.yaml:1:7:"),
        (
            "tasks: {task: {repo: 'repos/{id}', folder: ../x}}",
            "course.yaml:1:44: the folder is not",
        ),
        ("timezone: UTC", "or course.yaml a pattern"),
    ],
)
def test_a_bad_pattern_is_named_with_its_place(room, line, complaint):
    room.write({"course.yaml": line})
    assert complaint in room.grade("--roster", SAMPLES / "classroom50.csv", status=2).errors
