"""History follows a student whose id changes, and a task whose folders get a new name."""

import shlex

import pytest
from classroom import RIGHT, SCAFFOLD, TASK, TESTS, WRONG
from deadlines import DAY, DUE, decide, iso


def set_dates(room, task):
    room.configure(late={"penalty": "50%"}, tasks={task: {"due": iso(DUE)}})


@pytest.fixture
def graded(room, clock):
    """On time, with an adjustment. It is now two days after the due time."""
    room.set_task(reference=RIGHT)
    room.enrol(**{"00123": WRONG, "other": RIGHT})
    room.push("00123", RIGHT, when=DUE + DAY)
    set_dates(room, "task")
    room.grade()
    decide(room, "adjust", "00123", "--points", "-1")
    clock.set(DUE + 2 * DAY)
    return room


def change_id(room, old, new):
    room.list(new, room.rows.pop(old)[2])


def move_task(room, old, new):
    for part in ("scaffolds", "testcases", "reference"):
        (room.root / part / old).rename(room.root / part / new)
    set_dates(room, new)


def results(room, task="task"):
    return {s["id"]: s for s in room.run("export", task, "--format", "json").json["students"]}


def follow_the_way_out(room, result):
    (hold,) = [hold for hold in result["holds"] if hold["kind"] == "renamed"]
    outcome = room.run(*shlex.split(hold["way_out"])[1:])
    assert outcome.status == 0 and "--no-fetch` applies it" in outcome.output, outcome


@pytest.mark.parametrize("new", ["123", "a new 'number'", "-7"])
def test_a_changed_id_is_held_with_the_command_that_brings_its_history(graded, new):
    change_id(graded, "00123", new)
    assert "pargrade rename student" in graded.grade(status=3).output
    assert graded.column("score") == {"other": 10, new: None}
    follow_the_way_out(graded, graded.results()[new])
    assert graded.run("export", "task").status == 3
    graded.grade("--no-fetch")
    assert graded.column("score") == {"other": 10, new: 9}


def test_an_id_is_known_again_whatever_its_case_and_repository(graded):
    graded.repository("other").rename(graded.repository("moved"))
    decide(graded, "extend", "other", "--by", "3d")
    del graded.rows["other"]
    graded.list("OTHER", "repos/moved")
    graded.grade(status=3)
    follow_the_way_out(graded, graded.results()["OTHER"])


def test_a_rename_may_come_before_the_roster_changes(graded):
    assert graded.run("rename", "student", "00123", "123").status == 0
    assert graded.column("score") == {"123": 9, "other": 10}
    change_id(graded, "00123", "123")
    graded.grade()
    assert graded.column("score") == {"123": 9, "other": 10}


def test_a_renamed_task_is_held_with_the_command_that_brings_its_history(graded):
    seed = graded.sql("SELECT seed FROM tasks")
    move_task(graded, "task", "hw1")
    assert graded.run("grade", "hw1", "--roster", graded.roster).status == 3
    follow_the_way_out(graded, results(graded, "hw1")["00123"])
    assert graded.run("grade", "hw1", "--no-fetch").status == 0
    assert [result["score"] for result in results(graded, "hw1").values()] == [9, 10]
    assert graded.sql("SELECT seed FROM tasks") == seed


@pytest.mark.parametrize("folders_first", [True, False])
def test_a_task_that_is_renamed_in_time_needs_no_grading(graded, folders_first):
    if folders_first:
        move_task(graded, "task", "hw1")
    assert graded.run("rename", "task", "task", "hw1").status == 0
    if not folders_first:
        move_task(graded, "task", "hw1")
    result = results(graded, "hw1")["00123"]
    assert (result["task"], result["score"]) == ("hw1", 9)
    assert graded.run("replay", "hw1", "00123").status == 0
    assert graded.run("grade", "hw1").status == 0


def test_a_new_task_is_not_taken_for_one_that_was_removed(graded):
    move_task(graded, "task", "next")
    scaffold = {name: "/* the next task */\n" + text for name, text in SCAFFOLD.items()}
    graded.add_task(TASK, [{**TESTS[0], "name": "next"}], name="next", scaffold=scaffold)
    graded.configure()
    assert graded.run("grade", "next", "--roster", graded.roster).status == 0


def test_rename_refuses_what_would_mix_two_histories(graded):
    graded.add_task(TASK, TESTS, name="next", scaffold=SCAFFOLD)
    before = graded.results()
    for words, complaint in [
        (["student", "00123", "other"], "both in the class"),
        (["student", "0123", "123"], 'did you mean "00123"'),
        (["student", "other", "other"], "differ"),
        (["student", "other", "two\nlines"], "plain text"),
        (["task", "task", "next"], "both tasks"),
        (["task", "task", "../x"], "no task"),
        (["team", "a", "b"], "rename task OLD NEW"),
    ]:
        outcome = graded.run("rename", *words)
        assert outcome.status == 2 and complaint in outcome.errors, outcome
    assert graded.results() == before
