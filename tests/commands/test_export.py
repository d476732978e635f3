"""The JSON and CSV of `export`, and the table of `grade`."""

import csv
import io
import re

from classroom import RIGHT, TESTS, WRONG, answer
from courses import SOURCE

HIDDEN = {"name": "secret", "hidden": True, "points": 5, "expect": [{"regex": "^classified$"}]}


def sheet(room, *flags, status=0):
    outcome = room.run("export", "task", "--format", "csv", *flags)
    assert outcome.status == status
    return list(csv.DictReader(io.StringIO(outcome.output, newline="")))


def test_json_has_the_promised_keys_and_types(room):
    room.enrol(one=WRONG)
    room.grade()
    result = room.results()["one"]
    assert result["late"] is False and result["complete"] is True
    assert re.fullmatch("[0-9a-f]{40}", result["commit"])
    assert (result["verdict"], result["score"], result["max_score"]) == ("wrong_answer", 0, 10)
    (run,) = result["runs"]
    assert (run["test"], run["ranks"], run["verdict"]) == ("twice", 1, "wrong_answer")
    assert result["message"] == run["message"] and "^42$" in run["message"]
    alone = room.test(room.repository("one"))
    for key in ("verdict", "score", "max_score", "message"):
        assert alone[key] == result[key]


def test_the_manual_names_every_key_and_column(room):
    room.enrol(one=WRONG)
    room.grade()
    result = room.results()["one"]
    manual = (SOURCE / "docs/results.md").read_text()
    for name in {*result, *result["runs"][0], *sheet(room)[0]}:
        assert f"`{name}`" in manual


def test_zero_and_no_score_stay_apart(room):
    room.enrol(right=RIGHT, wrong=WRONG)
    room.list("lost", "repos/nowhere")
    room.grade(status=3)
    rows = [(row["id"], row["score"], row["complete"]) for row in sheet(room, status=3)]
    assert rows == [("right", "10", "true"), ("wrong", "0", "true"), ("lost", "", "false")]
    assert "1 of 3 students have no score yet" in room.run("export", "task").errors


def test_shares_of_points_add_up(room):
    room.set_task([{**TESTS[0], "params": {"n": [41, 42, 43]}, "expect": [{"regex": "^{n}$"}]}])
    room.enrol(one=RIGHT)
    room.grade()
    assert room.column("score") == {"one": 3.333333} and room.column("max_score") == {"one": 10}
    assert sheet(room)[0]["score"] == "3.3333"


def test_a_hidden_run_gives_only_its_verdict(room):
    room.set_task([*TESTS, HIDDEN])
    room.enrol(one=RIGHT)
    room.grade()
    result = room.results()["one"]
    assert (result["verdict"], result["score"], result["max_score"]) == ("wrong_answer", 10, 15)
    for words in (
        ["export", "task", "--format", "json"],
        ["export", "task", "--format", "csv"],
        ["test", "task", room.repository("one")],
        ["test", "task", room.repository("one"), "--json"],
    ):
        assert "classified" not in room.run(*words).output
        assert "classified" in room.run(*words, "--show-hidden").output


def test_hostile_names_and_output_stay_text(room):
    names = ["=1+1", "+x", "-x", "@x", 'a,"b";c', "<b>../x", "\u202eevil\u009b31m", "見本 " * 40]
    room.enrol(noisy=answer(r'printf("\033[2J\033]0;x\a\377%c=1\r", 0); return n;'))
    room.rows.clear()
    for name in names:
        room.list(f"../{name.strip()}", "repos/noisy", name)
    room.list("=A1", "repos/noisy")
    table = room.grade().output
    assert not re.search("[\x00-\x09\x0b-\x1f\x80-\x9f\u202e]", table)
    assert len(table.split("\n\n")[0].splitlines()) == len(names) + 2
    results = room.results()
    assert [result["name"] for result in results.values()] == [*map(str.strip, names), ""]
    assert "\\x1b" in results["=A1"]["message"].lower() and "\x1b" not in results["=A1"]["message"]
    rows = sheet(room)
    assert [row["name"] for row in rows[:6]] == ["'=1+1", "'+x", "'-x", "'@x", *names[4:6]]
    assert rows[-1]["id"] == "'=A1" and all(None not in row for row in rows)
    assert sorted(path.name for path in room.folder.iterdir()) == ["course"]


def test_there_is_nothing_to_export_before_grading(room):
    outcome = room.run("export", "task")
    assert (outcome.status, outcome.output) == (2, "") and "not been graded" in outcome.errors
    assert not room.state.exists()
    room.test(RIGHT)
    assert room.run("export", "task").status == 2
    assert room.sql("SELECT count(*) FROM results") == [(0,)]


def test_an_export_that_cannot_be_written_is_an_error(room):
    room.list("one", "")
    room.grade()
    with open("/dev/full", "w") as full, room.started("export", "task", stdout=full) as process:
        assert process.wait() == 3 and b"cannot write the output" in process.stderr.read()
