"""Comments on lines, and the deductions that markers reuse."""

import zipfile

import pytest
from classroom import CRASHING, RIGHT, WRONG, Classroom, answer
from deadlines import DUE, HOUR, collect, decide, set_policy

ALSO_RIGHT = answer("return n + n;")


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path)


def graded(room, status=0, **students):
    room.enrol(**students)
    room.grade(status=status)


def comment(room, student, *words, place="answer.c:1", status=0):
    outcome = room.run("comment", "task", student, place, *words)
    assert outcome.status == status, outcome
    return outcome


def kinds(result):
    return [hold["kind"] for hold in result["holds"]]


def test_a_comment_reaches_the_score_the_report_and_the_feedback(room):
    graded(room, a=RIGHT, b=RIGHT)
    comment(room, "a", "too <b>slow</b>", "--deduct", "1.5", "--who", "Sample TA")
    assert "already" in comment(room, "a", "too <b>slow</b>", "--deduct", "1.5").output
    comment(room, "a", "well done", place="all")
    assert room.column("score") == {"a": 8.5, "b": 10}
    first, second = room.results()["a"]["comments"]
    assert (first["where"], first["deduct"], first["by"]) == ("answer.c:1", 1.5, "Sample TA")
    assert (second["where"], second["deduct"]) == (None, 0)
    assert "comment on answer.c:1 (-1.5)" in room.run("show", "a", "task").output

    assert room.run("report", "task", "-o", room.folder / "report").status == 0
    page = (room.folder / "report/students/a.html").read_text()
    assert page.count("too &lt;b&gt;slow") == 3 and "Sample TA" not in page
    assert 'href="#line-1-1"' in page and 'id="line-1-1"' in page
    assert "Sample TA" in (room.folder / "report/staff/a.html").read_text()
    outcome = room.run("release", "task", "-o", room.folder / "out.zip", "--yes")
    assert outcome.status == 0, outcome
    with zipfile.ZipFile(room.folder / "out.zip") as bundles:
        texts = [bundles.read(name).decode() for name in bundles.namelist()]
    assert sum("well done" in text for text in texts) == 2 and "Sample TA" not in "".join(texts)

    assert room.run("rename", "student", "a", "z").status == 0
    room.rows["z"] = ["z", *room.rows.pop("a")[1:]]
    room.save_roster()
    room.grade()
    assert room.column("score") == {"z": 8.5, "b": 10}
    decide(room, "undo", "1")
    assert room.column("score") == {"z": 10, "b": 10}


def test_what_is_no_comment_is_refused(room):
    graded(room, a=RIGHT, empty={"README": "nothing"})
    for words, place, message in [
        (["x"], "answer.c:99", "answer.c:1 to answer.c:"),
        (["x"], "answer.c:0", "no line"),
        (["x"], "foot.c:1", "no line"),
        ([" "], "all", "write what"),
        (["x" * 4001], "all", "at most 4000"),
        (["x", "--deduct", "+1"], "all", "only takes points off"),
        (["x", "--deduct", "nan"], "all", "number of points"),
        (["x", "--item", "style"], "all", "no items"),
        (["--use", "5"], "all", "no deduction"),
        (["x", "--alike"], "all", "no such failure"),
    ]:
        assert message in comment(room, "a", *words, place=place, status=2).errors
    assert room.sql("SELECT * FROM decisions") == []


def test_a_reusable_deduction_costs_once_and_changes_for_everyone(room):
    graded(room, a=RIGHT, b=RIGHT, c=RIGHT)
    assert "#1 " in room.run("deduction", "task", "no check", "--deduct", "1").output
    for student, place in [("a", "all"), ("a", "answer.c:1"), ("b", "all")]:
        comment(room, student, "--use", "1", place=place)
    assert room.column("score") == {"a": 9, "b": 9, "c": 10}
    assert room.run("deduction", "task", "--edit", "1", "--deduct", "3").status == 2
    edit = decide(room, "deduction", "unchecked", "--edit", "1", "--deduct", "3")
    assert "b: 9/10 passed  ->  7/10 passed" in edit.output
    assert room.column("score") == {"a": 7, "b": 7, "c": 10}
    assert room.results()["b"]["comments"][0]["text"] == "unchecked"
    assert "#1  -3, on 2 hand-ins: unchecked" in room.run("deduction", "task").output
    decide(room, "undo", "5")
    decide(room, "undo", "2")
    assert room.column("score") == {"a": 9, "b": 9, "c": 10}
    decide(room, "undo", "1")
    assert room.column("score") == {"a": 10, "b": 10, "c": 10}
    assert "comments" not in room.results()["a"]


def test_deductions_stop_at_their_item_and_at_zero_and_come_before_lateness(room):
    set_policy(room, task={"rubric": {"style": 2}}, late={"penalty": "50%"})
    room.enrol(a=RIGHT, b=WRONG)
    collect(room, DUE + HOUR)
    room.grade("--no-fetch", status=3)
    for student in "ab":
        decide(room, "mark", student, "style", "2")
        comment(room, student, "general", "--deduct", "4")
        comment(room, student, "ugly", "--deduct", "1.5", "--item", "style")
        comment(room, student, "uglier", "--deduct", "1.5", "--item", "style")
    assert room.column("earned") == {"a": 3, "b": 0}
    steps = [(line["kind"], line["points"]) for line in room.results()["a"]["breakdown"][2:]]
    assert steps == [("deduction", -4), ("deduction", -1.5), ("deduction", -0.5), ("late", -3)]
    assert "2 marked" in room.run("mark", "task", "--progress").output


def test_a_deduction_on_work_that_no_longer_counts_is_held(room):
    graded(room, a=RIGHT, b=RIGHT, c=RIGHT, d=RIGHT)
    room.run("deduction", "task", "no check", "--deduct", "2")
    for student in "abd":
        comment(room, student, "--use", "1")
    comment(room, "c", "only a remark")
    for student in "abc":
        room.push(student, ALSO_RIGHT)
    room.push("d", {"README": "the answer is as it was"})
    room.grade(status=3)
    assert room.column("score") == {"a": None, "b": None, "c": 10, "d": 8}
    results = room.results()
    assert kinds(results["a"]) == ["deduction"] and results["c"]["comments"][0]["earlier"]
    assert room.run("release", "task").status == 3

    comment(room, "b", "--use", "1")
    room.settle("deduction", "a")
    assert room.column("score") == {"a": 8, "b": 8, "c": 10, "d": 8}
    room.push("a", answer("return n << 1;"))
    room.grade(status=3)
    decide(room, "undo", "2")
    assert room.column("score")["a"] == 10


def test_the_best_attempt_does_not_escape_a_deduction(room):
    room.configure(attempts="best")
    graded(room, a=RIGHT)
    room.push("a", ALSO_RIGHT)
    room.grade()
    comment(room, "a", "copied", "--deduct", "4")
    room.grade()
    assert room.column("score") == {"a": 6}


def test_a_team_shares_its_comments_and_a_group_gets_one_deduction(room):
    shifted = {"answer.c": "\n\n" + CRASHING["answer.c"]}
    room.enrol(a=CRASHING, c=shifted, d=WRONG, e=RIGHT)
    rows = "a,repos/a,red\nb,,red\nc,repos/c,\nd,repos/d,\ne,repos/e,\n"
    room.roster.write_text("id,repo,team\n" + rows)
    room.grade()
    for _ in range(2):
        comment(room, "b", "a null pointer", "--alike", place="all")
    places = {
        student: [int(each["where"].split(":")[1]) for each in result.get("comments", [])]
        for student, result in room.results().items()
    }
    line = places["a"][0]
    assert places == {"a": [line], "b": [line], "c": [line + 2], "d": [], "e": []}
    decide(room, "deduction", "it reads address 0", "--edit", "1")
    assert room.results()["b"]["comments"][0]["text"] == "it reads address 0"
