"""Dates that differ by the roster's column `section`."""

import pytest
from classroom import RIGHT, SCAFFOLD, TASK, TESTS, WRONG
from deadlines import DAY, DUE, HOUR, collect, decide, iso, set_policy
from watching import wait_for_scores, watching

LATER = {"sections": {"B": {"due": iso(DUE + 2 * DAY)}}}
PENALTY = {"penalty": "10% per day"}


def enrol(room, files=RIGHT, teams=None, **sections):
    room.enrol(**{student: files for student in sections})
    teams = teams or {}
    rows = [
        f"{who},repos/{teams.get(who, who)},{section},{teams.get(who, '')}"
        for who, section in sections.items()
    ]
    room.roster.write_text("\n".join(["id,repo,Section,team", *rows, ""]))


def test_each_is_late_by_their_own_due_time(room):
    set_policy(room, task=LATER, late=PENALTY)
    enrol(room, one="A", two="b", three="")
    collect(room, DUE + 2 * DAY + HOUR)
    room.grade("--no-fetch")
    assert room.column("score") == {"one": 7, "two": 9, "three": 7}
    decide(room, "extend", "one", "two", "--by", "1d")
    assert room.column("score") == {"one": 8, "two": 10, "three": 7}
    refused = decide(room, "extend", "two", "--until", iso(DUE + DAY), status=2)
    assert "is not after" in refused.errors


def test_the_closing_time_moves_with_the_due_time(room):
    set_policy(room, task={"closes": iso(DUE + HOUR), **LATER})
    enrol(room, one="A", two="B", three="B")
    collect(room, {"one": DUE + DAY, "two": DUE + 2 * DAY + HOUR, "three": DUE + 3 * DAY})
    room.grade("--no-fetch")
    assert room.column("score") == {"one": 0, "two": 10, "three": 0}


def test_a_team_has_its_latest_section(room):
    set_policy(room, task=LATER, late=PENALTY)
    enrol(room, teams={"one": "one", "two": "one"}, one="A", two="B", three="A")
    collect(room, DUE + HOUR)
    room.grade("--no-fetch")
    assert room.column("score") == {"one": 10, "two": 10, "three": 9}


def test_late_days_go_by_the_section_in_an_earlier_task_too(room):
    room.add_task(TASK, TESTS, "next", SCAFFOLD)
    tasks = {"task": {"due": iso(DUE), **LATER}, "next": {"due": iso(DUE + 7 * DAY)}}
    room.configure(tasks=tasks, late={"days": 1, **PENALTY})
    enrol(room, one="A", two="B")
    collect(room, DUE + HOUR)
    collect(room, DUE + 7 * DAY + HOUR, "next")
    room.grade("--no-fetch")
    assert room.run("grade", "next", "--no-fetch").status == 0
    students = room.run("export", "next", "--format", "json").json["students"]
    assert [student["score"] for student in students] == [9, 10]


def test_a_changed_section_date_holds_the_scores_until_they_are_graded(room):
    set_policy(room, late=PENALTY)
    enrol(room, one="A", two="B")
    collect(room, DUE + HOUR)
    set_policy(room, task=LATER, late=PENALTY)
    assert room.column("score") == {"one": None, "two": None}
    room.grade("--no-fetch")
    assert room.column("score") == {"one": 9, "two": 10}


@pytest.mark.parametrize(
    "sections, message",
    [
        ({"C": {"due": iso(DUE)}}, 'section "C"'),
        ({"B": {"late": "none"}}, "unknown key"),
        ({"B": {"closes": iso(DUE - DAY)}}, "out of order"),
        ({"B": {}, "b": {}}, "listed already"),
    ],
)
def test_a_slip_is_refused(room, sections, message):
    set_policy(room, task={"sections": sections})
    enrol(room, one="A", two="B")
    assert message in room.grade(status=2).errors


def test_a_watch_sweeps_at_each_due_time_and_ends_with_the_last_section(room, clock):
    set_policy(room, task={"closes": iso(DUE), **LATER})
    enrol(room, WRONG, one="A", two="B")
    with watching(room) as watch:
        watch.wait_for("polled 2 repositories")
        watch.reach(clock, DUE)
        watch.wait_for("is over after")
        clock.set(DUE + DAY)
        room.push("one", RIGHT, when=DUE + DAY)
        room.push("two", RIGHT, when=DUE + DAY)
        wait_for_scores(room, one=0, two=10)
        watch.reach(clock, DUE + 2 * DAY)
        watch.end()
    assert ("two",) in room.sql("SELECT student FROM fetches WHERE last_time = ?", DUE + 2 * DAY)
