"""Adjustments, excusals, rubric marks and fixes, and totals over several tasks."""

import csv
import getpass
import io
import json

import pytest
from classroom import BROKEN, RIGHT, SCAFFOLD, TASK, TESTS, WRONG, Classroom, answer
from courses import SOURCE, write_files
from deadlines import DAY, DUE, collect, decide, iso, set_policy

RUBRIC = {"rubric": {"style": 2, "report": 3}}


def sheet(text):
    return {row["id"]: row for row in csv.DictReader(io.StringIO(text))}


def test_an_adjustment_outlasts_regrades_with_who_when_and_why(room):
    room.enrol(one=WRONG, two=RIGHT)
    room.grade()
    room.run("adjust", "task", "one", "--points", "+2.5", "--why", "unclear", "--who", "head TA")
    decide(room, "adjust", "two", "two", "--points", "-4")
    assert room.column("score") == {"one": 2.5, "two": 6}
    room.set_task([{**TESTS[0], "expect": [{"regex": "^21$"}]}])
    room.grade(status=3)
    decide(room, "settle", "--kind", "adjustment")
    assert room.column("score") == {"one": 12.5, "two": 0}
    line = room.results()["one"]["breakdown"][-1]
    assert (line["by"], line["text"], line["points"]) == ("head TA", "unclear", 2.5) and line["at"]
    assert "#1 head TA added 2.5 points: unclear" in room.run("show", "one").output
    assert f"#2 {getpass.getuser()} took off 4 points" in room.run("undo", "task").output
    decide(room, "undo", "#1")
    assert room.column("score")["one"] == 10 and "(taken back)" in room.run("show", "one").output


def test_a_score_by_hand_settles_an_open_one(room):
    room.list("one", "repos/gone")
    room.grade(status=3)
    decide(room, "adjust", "one", "--points", "1")
    assert room.column("score") == {"one": None}
    decide(room, "adjust", "one", "--score", "8")
    room.grade()
    assert room.column("score") == {"one": 8} and room.column("test_score") == {"one": None}


def test_ungraded_excused_and_zero_stay_apart_in_every_format(room):
    room.enrol(**{"00124": WRONG})
    room.list("00123", "repos/gone")
    room.list("00125", "repos/gone")
    room.grade(status=3)
    decide(room, "excuse", "00123")
    exported = room.run("export", "task")
    cells = {
        i: (r["score"], r["complete"], r["excused"]) for i, r in sheet(exported.output).items()
    }
    assert exported.status == 3 and cells == {
        "00123": ("", "true", "true"),
        "00124": ("0", "true", "false"),
        "00125": ("", "false", "false"),
    }
    samples = SOURCE / "tests/data/gradebooks"
    filled = room.run("export", "task", "-f", "canvas", "--into", samples / "canvas.csv").output
    assert "4.50,EX," in filled and "5.00,0.00," in filled
    moodle = room.run("export", "task", "-f", "moodle", "--into", samples / "moodle.csv")
    assert "EX" not in moodle.output and "a worksheet cannot say" in moodle.errors
    one = ["export", "task", "--student", "00123", "-f"]
    assert "score" not in room.run(*one, "gradescope").json
    assert json.loads(room.run(*one, "autolab").output.splitlines()[-1])["scores"]["task"] is None
    assert 'name="score"' not in room.run(*one, "junit").output
    decide(room, "excuse", "00125")
    assert "2 excused; mean 0.00" in room.grade().output


def test_a_score_is_open_until_the_rubric_is_marked(room):
    room.enrol(one=RIGHT, absent={"README.md": "nothing"})
    collect(room, DUE + DAY)
    set_policy(room, task=RUBRIC, late={"penalty": "10%"})
    assert "not fully marked" in room.grade("--no-fetch", status=3).output
    assert room.column("score") == {"one": None, "absent": 0}
    decide(room, "mark", "one", "style", "0")
    assert room.column("unmarked")["one"] == ["report"]
    decide(room, "mark", "one", "report", "2")
    assert (room.column("score")["one"], room.column("max_score")["one"]) == (10.8, 15)
    room.push("one", WRONG)
    room.grade()
    result = room.results()["one"]
    assert result["score"] == 1.8 and any("has changed since" in note for note in result["notes"])


def test_marks_go_out_and_come_back_as_a_sheet(room):
    room.enrol(**{"007": RIGHT, "=b": RIGHT})
    set_policy(room, task=RUBRIC)
    room.grade(status=3)
    blank = room.run("mark", "task").output
    assert blank == (
        "id,name,style (of 2),report (of 3),why,sheet stamp\n007,,,,,after #0\n'=b,,,,,after #0\n"
    )
    path = room.folder / "marks.csv"
    saved = "id;name;STYLE (OF 2);report;Why;room\r\n007;;1,5;3;schön;A\r\n'=b;;2;;;B\r\n"
    path.write_bytes(saved.encode("cp1252"))
    refused = room.run("mark", "task", "--from", path)
    assert refused.status == 2 and "marks.csv:3:6: this mark has no reason" in refused.errors
    assert not room.sql("SELECT * FROM decisions")
    assert '"room" is no item' in decide(room, "mark", "--from", path).errors
    assert room.column("score") == {"007": 14.5, "=b": None}
    assert room.results()["007"]["breakdown"][1]["text"] == "style: schön"
    assert "No mark is new" in decide(room, "mark", "--from", path).output
    for row, says in [("007,9", "from 0 to 2"), ("007,good", "not a number"), ("7,1", '"7"')]:
        path.write_text(f"id,style\n{row}\n")
        errors = decide(room, "mark", "--from", path, status=2).errors
        assert "marks.csv:2:" in errors and says in errors


def test_a_team_keeps_its_mark_and_extension_when_a_member_leaves(room):
    room.enrol(x=RIGHT, y=answer("return n + n;"))
    rows = "id,repo,team\na,repos/{0},{0}\nb,repos/x,x\nc,repos/y,y\n"
    room.roster.write_text(rows.format("x"))
    set_policy(room, task={"rubric": {"style": 4}})
    room.grade(status=3)
    decide(room, "mark", "a", "style", "4")
    decide(room, "mark", "c", "style", "1")
    decide(room, "extend", "a", "--by", "1d")
    path = room.folder / "marks.csv"
    path.write_text("id,style\na,4\nb,2\n")
    assert "make the rows agree" in decide(room, "mark", "--from", path, status=2).errors
    room.roster.write_text(rows.format("y"))
    room.grade()
    assert room.column("score") == {"a": 11, "b": 14, "c": 11}
    assert set(room.column("due").values()) == {iso(DUE + DAY)}
    decide(room, "undo", "1")
    assert room.column("score") == {"a": 11, "b": None, "c": 11}


def test_a_report_that_changes_after_the_due_time_is_pointed_out(room):
    room.enrol(one=RIGHT, two=RIGHT)
    collect(room, DUE - DAY)
    room.push("one", {"report.md": "late"})
    set_policy(room, task=RUBRIC)
    assert room.grade(status=3).output.count("[other files late]") == 1
    assert room.column("other_files_late") == {"one": True, "two": None}


def test_a_fix_is_graded_with_the_students_date_until_other_work_comes(room):
    files = {"hw/answer.c": '#include "k.h"\nint twice(int n) { return K * n }\n'}
    room.enrol(one={**files, "hw/k.h": "#define K 2\n"})
    collect(room, DUE - DAY)
    set_policy(room, late={"penalty": "50%"})
    mended = write_files(room.folder, {"answer.c": files["hw/answer.c"].replace("n }", "n; }")})
    said = decide(room, "fix", "one", mended / "answer.c", "--deduct", "2").output
    assert "+ int twice(int n) { return K * n; }" in said and room.column("outdated")["one"]
    room.push("one", {"README.md": "thanks"})
    assert "[fixed]" in room.grade().output
    assert room.column("score") == {"one": 8} and room.column("late") == {"one": False}
    room.push("one", {"hw/answer.c": BROKEN["answer.c"]})
    assert "no longer counts" in room.grade().output
    assert room.column("verdict") == {"one": "compile_error"}


def test_a_misnamed_or_mailed_answer_can_be_mended(room):
    room.enrol(misnamed={"notes.txt": RIGHT["answer.c"], "other.txt": ""})
    room.list("mailed", "")
    room.grade()
    copy = room.folder / "copy"
    assert room.run("fix", "task", "misnamed", "--copy-to", copy).status == 0
    assert "in the way" in room.run("fix", "task", "misnamed", "--copy-to", copy).errors
    assert (
        "cannot be graded" in decide(room, "fix", "misnamed", copy, "--deduct=1", status=2).errors
    )
    (copy / "notes.txt").rename(copy / "answer.c")
    decide(room, "fix", "misnamed", copy, "--deduct", "1")
    decide(room, "fix", "mailed", copy / "answer.c", "--deduct", "0")
    room.grade()
    assert room.column("score") == {"misnamed": 9, "mailed": 10}
    decide(room, "undo", "1", "2")
    assert room.run("export", "task").status == 3
    room.grade()
    assert room.column("score") == {"misnamed": 0, "mailed": 0}


def test_tasks_are_weighed_into_one_column(room):
    tests = [{"name": "any", "points": 1, "expect": [{"regex": "^4"}]}, {**TESTS[0], "points": 3}]
    room.add_task(TASK, tests, name="other", scaffold=SCAFFOLD)
    room.enrol(**{"00123": RIGHT, "00124": answer("return 41;")})
    room.configure(totals={"Both": {"task": 4, "other": 6}})
    room.grade()
    room.enrol(**{"00125": answer("return 41;")})
    assert room.run("grade", "other", "--roster", room.roster).status == 0

    def total(status):
        outcome = room.run("export", "Both")
        assert outcome.status == status, outcome
        return [(row["score"], row["excused"]) for row in sheet(outcome.output).values()]

    assert total(3) == [("10", "false"), ("1.5", "false"), ("", "false")]
    decide(room, "excuse", "00125", "00123")
    decide(room, "excuse", "00123", task="other")
    assert total(0) == [("", "true"), ("1.5", "false"), ("2.5", "false")]
    canvas = SOURCE / "tests/data/gradebooks/canvas.csv"
    filled = room.run("export", "Both", "-f", "canvas", "--into", canvas, "--column", "Task").output
    assert "4.50,EX," in filled and "5.00,1.50," in filled and "Section,,2.50," in filled
    assert room.run("export", "Both", "-f", "junit").status == 2


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("graded"))
    room.enrol(one=RIGHT)
    set_policy(room, task=RUBRIC)
    room.grade(status=3)
    return room


@pytest.mark.parametrize(
    "words, says",
    [
        ("adjust task one --points 1", "--why"),
        ("adjust task one on --points 1 --why x", 'did you mean "one"'),
        ("adjust task one --points nan --why x", "number of points"),
        ("adjust task one --points 1 --score 1 --why x", "either"),
        ("adjust task one --score -1 --why x", "below 0"),
        ("extend task one --by 2 --why x", "with its unit"),
        ("extend task one --until 2020-01-01 --why x", "not after"),
        ("extend task one --until 03/04/2030 --why x", "--until"),
        ("excuse task nobody --why x", "no student"),
        ("mark task one stile 1 --why x", "it has style, report"),
        ("mark task one style 3 --why x", "from 0 to 2"),
        ("mark task one style", "either"),
        ("fix task one nowhere --deduct 1 --why x", "no file or folder"),
        ("fix task one nowhere --why x", "--deduct"),
        ("redate task one 2099-01-01 --why x", "still to come"),
        ("redate task one 2024-01-01 --commit 0000000 --why x", "has been collected"),
        ("undo task 7 --why x", "no decision"),
    ],
)
def test_a_bad_decision_is_refused_whole(graded, words, says):
    outcome = graded.run(*words.split())
    assert outcome.status == 2 and says in outcome.errors, outcome
    assert not graded.sql("SELECT * FROM decisions")
