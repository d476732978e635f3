"""Lateness goes by when the submitted files were first seen."""

import time

import pytest
from classroom import DAY, RIGHT, WRONG, answer

NOW = int(time.time())


def iso(seconds):
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def set_dates(room, **days_ago):
    room.configure(tasks={"task": {k: iso(NOW - days * DAY) for k, days in days_ago.items()}})


def collect_in_time(room, status=0, **students):
    """Collects five days ago, for a task that was due two days ago."""
    room.set_task(reference=RIGHT)
    room.enrol(**students)
    room.grade(status=status)
    room.let_pass(5 * DAY)
    set_dates(room, due=2)


def test_a_backdated_commit_is_late_with_both_times_shown(room):
    collect_in_time(room, one=WRONG)
    room.push("one", RIGHT, when=NOW - 3 * DAY)
    output = room.grade().output
    result = room.results()["one"]
    assert result["late"] and result["score"] == 10
    assert result["committed"] == iso(NOW - 3 * DAY) and result["first_seen"] >= iso(NOW)
    for moment in (result["committed"], result["first_seen"]):
        shown = moment.replace("T", " ").replace("Z", " UTC")
        assert shown in result["notes"][0] and shown in output
    assert "[late]" in output and "first collection" not in output


def test_pushes_that_leave_the_answer_as_it_was_are_on_time(room):
    collect_in_time(room, readme=RIGHT, moved=RIGHT, reverted=RIGHT, future=RIGHT)
    commit = room.push("readme", {"README.md": "thanks"})
    room.push("moved", {"answer.c": None, "hw1/answer.c": RIGHT["answer.c"]})
    room.push("future", {}, when=NOW + 30 * DAY)
    room.push("reverted", WRONG)
    room.grade()
    assert [student for student, late in room.column("late").items() if late] == ["reverted"]
    room.push("reverted", RIGHT)
    room.grade()
    for result in room.results().values():
        assert not result["late"] and result["first_seen"] < iso(NOW - 4 * DAY)
    assert room.column("commit")["readme"] == commit


def test_a_change_to_an_included_header_is_a_new_attempt(room):
    files = {"answer.c": '#include "k.h"\n' + answer("return K * n;")["answer.c"]}
    collect_in_time(room, one={**files, "k.h": "#define K 3\n"})
    room.push("one", {"k.h": "#define K 2\n"})
    room.grade()
    assert room.column("late") == {"one": True} and room.column("score") == {"one": 10}


def test_a_pick_after_the_deadline_makes_nobody_late(room):
    files = {"a/answer.c": WRONG["answer.c"], "b/answer.c": RIGHT["answer.c"]}
    collect_in_time(room, status=3, one=files)
    room.push("one", {"README.md": "b is the one"})
    room.run("pick", "task", "one", "b")
    room.grade()
    assert room.column("late") == {"one": False} and room.column("score") == {"one": 10}


def test_the_due_second_is_on_time_in_the_courses_zone(room):
    room.enrol(sharp=RIGHT, after=RIGHT)
    room.grade()
    room.configure(timezone="America/New_York", tasks={"task": {"due": "2025-10-31 20:00"}})
    room.sql("UPDATE fetches SET time = unixepoch('2025-11-01 00:00') + (student = 'after')")
    room.grade("--no-fetch")
    assert room.column("late") == {"sharp": False, "after": True}
    assert "first seen 2025-10-31 20:00:01 EDT" in room.results()["after"]["notes"][0]


def test_a_first_collection_after_the_deadline_is_pointed_out_each_time(room):
    room.enrol(one=RIGHT, nothing=None, readme={"README.md": ""})
    set_dates(room, due=2)
    for _ in range(2):
        assert "first collection came after the due time" in room.grade().output
    assert room.column("late") == {"one": True, "nothing": False, "readme": False}


def test_changes_after_closing_are_not_graded(room):
    collect_in_time(room, improved=WRONG, readme=RIGHT, began=None)
    set_dates(room, due=2, closes=1)
    room.push("improved", RIGHT, when=NOW)
    room.push("began", RIGHT, when=NOW)
    room.push("readme", {"README.md": ""})
    assert "2 students: changes first seen after the task closed" in room.grade().output
    assert room.column("score") == {"improved": 0, "readme": 10, "began": 0}
    assert room.column("changed_after_closing") == {"improved": True, "readme": None, "began": True}
    assert not any(room.column("late").values())
    set_dates(room, due=2, closes=-1)
    room.grade("--no-fetch")
    assert set(room.column("score").values()) == {10}
    assert room.column("late") == {"improved": True, "readme": False, "began": True}


@pytest.mark.parametrize("former", ["", "repos/typo"])
def test_work_that_was_out_of_reach_until_closing_is_no_zero(room, former):
    room.list("one", former)
    room.grade(status=3 if former else 0)
    room.let_pass(5 * DAY)
    set_dates(room, due=2, closes=1)
    room.enrol(one=RIGHT)
    assert "cannot tell what it held then" in room.grade(status=3).output
    assert room.column("score") == {"one": None}


def test_a_lost_snapshot_makes_nobody_late(room):
    # Were it the same as the reference, the snapshot would be stored again.
    collect_in_time(room, one={**RIGHT, "notes.txt": "mine"})
    snapshot = room.column("snapshot")["one"]
    (room.state / "objects" / snapshot[:2] / snapshot[2:]).unlink()
    room.push("one", {"README.md": ""})
    assert "cannot tell whether this work was on time" in room.grade(status=3).output
    assert room.column("late") == {"one": False} and room.column("score") == {"one": None}
