"""Partial credit within a run, and extra credit."""

import csv
import io
from xml.etree import ElementTree

import pytest
from classroom import RIGHT, TESTS, WRONG, answer
from courses import pargrade
from tiny_tasks import ECHO, WHOLE_PROGRAM, by_test, printing, program

TABLE = "1 2 3\n4 5 6\n7 8 9\n"
FRAMED = "result:\n| 1 2 |\n| 3 4 |\n"
LARGE = "".join(f"{n} {n} {n}\n" for n in range(100))

# The expected table, the output, options, and the share.
TABLES = {
    "right": (TABLE, TABLE, {}, 1),
    "one in 300": (LARGE, LARGE.replace("7 7 7", "7 0 7"), {}, 299 / 300),
    "within the tolerance": (TABLE, "1.01 2 3\n4 5 6\n7 8 0\n", {"tolerance": 0.1}, 8 / 9),
    "a row is missing": (TABLE, "1 2 3\n7 8 9\n", {}, 6 / 9),
    "a line comes first": (TABLE, "hello\n" + TABLE, {}, 9 / 10),
    "a cell is extra": (TABLE, TABLE.replace("6", "6 6"), {}, 9 / 10),
    "many guesses": ("5\n", "".join(f"{n}\n" for n in range(5, 15)), {}, 1 / 10),
    "nothing": (TABLE, "", {}, 0),
    "only the frame is right": (FRAMED, "result:\n| 0 0 |\n| 0 0 |\n", {}, 0),
    "only the heading is wrong": (FRAMED, FRAMED.replace("result", "sum"), {}, 4 / 5),
    "a pattern": ("took {{\\d+}} s\n", "took 12 ms\n", {}, 2 / 3),
    "any order": (TABLE, "7 8 9\n4 0 6\n1 2 3\n", {"any_order": True}, 2 / 3),
    "any order, twice": (TABLE, TABLE * 2, {"any_order": True}, 1 / 2),
}


def shares(result):
    return {run["test"]: run["score"] for run in result["runs"]}


def test_a_table_earns_the_share_of_its_cells_that_are_right(course):
    tests, files = [], {}
    for number, (name, (table, output, options, _)) in enumerate(TABLES.items()):
        files.update({f"{number}.txt": table, f"{number}.in": output})
        expect = {"table": f"{number}.txt", "partial": True, **options}
        tests.append({"name": name, "stdin": f"{number}.in", "expect": expect})
    result = course.add_task(WHOLE_PROGRAM, tests, testcases=files).test({"main.c": ECHO})
    expected = {name: case[-1] for name, case in TABLES.items()}
    assert shares(result) == pytest.approx(expected, abs=1e-6)
    assert result["score"] == pytest.approx(sum(expected.values()), abs=1e-6)
    assert (result["verdict"], result["status"]) == ("wrong_answer", 1)
    assert "right: 299 of 300 cells" in by_test(result)["one in 300"]["message"]


def test_partial_credit_needs_all_else_to_hold(course):
    half, whole = ({"table": name, "partial": True} for name in ("half.txt", "whole.txt"))
    tests = [
        {"name": "mean", "expect": [half, whole]},
        {"name": "no file", "expect": [whole, {**whole, "file": "out.txt"}]},
        {"name": "pattern holds", "expect": [half, {"regex": "1"}]},
        {"name": "pattern fails", "expect": [half, {"regex": "x"}]},
        {"name": "exit", "exit": 3, "expect": half},
        {"name": "rule", "require": "qsort", "expect": half},
        {"name": "undecided", "expect": [half, {"checker": "broken.sh"}]},
        {"name": "repeated", "repeat": 2, "expect": half},
    ]
    files = {"half.txt": "1 0\n", "whole.txt": "1 2\n", "broken.sh": "exit 1"}
    course.add_task(WHOLE_PROGRAM, tests, testcases=files)
    scores = shares(course.test({"main.c": printing("1 2")}))
    assert list(scores.values()) == [0.75, 0.5, 0.5, 0, 0, 0, None, 0.5]


def test_a_checker_gives_the_share(course):
    cases = {"0.25 42": 0.25, "1 42": 1, "0 42": 0, "2.5e-1 43": 0.25, "- 42": 1, "- 43": 0}
    cases.update(dict.fromkeys(["1.5 42", "-0.5 42", "nan 42", "half 42", "1 43"]))
    tests = [
        {"name": case, "expect": {"checker": {"program": "c.sh", "args": case}, "partial": True}}
        for case in cases
    ]
    tests.append({"name": "whole", "expect": {"checker": {"program": "c.sh", "args": "0.5 43"}}})
    checker = '[ "$4" = - ] || echo "$4" >"$3/score_multiplier.txt"; exit $5'
    course.add_task(WHOLE_PROGRAM, tests, testcases={"c.sh": checker})
    result = course.test({"main.c": program("")})
    assert shares(result) == {**cases, "whole": 0}
    assert by_test(result)["0.25 42"]["verdict"] == "wrong_answer"
    assert 'wrote "half" to score_multiplier.txt' in by_test(result)["half 42"]["message"]


@pytest.mark.parametrize(
    "test, words",
    [
        ({"expect": {"regex": "x", "partial": True}}, '"partial" has no meaning for "regex"'),
        (
            {
                "expect": {"reference": True, "partial": True},
                "speed": {"by": "reference", "scale": {1: 1, 2: 0}},
            },
            "could earn more than a right but slow one",
        ),
    ],
)
def test_partial_is_refused_where_it_makes_no_sense(course, test, words):
    course.add_task(WHOLE_PROGRAM, [{"name": "t", **test}], reference={"main.c": ECHO})
    outcome = course.run("verify")
    assert outcome.status == 2 and words in outcome.errors


BONUS = {"name": "bonus", "points": 2, "extra": True, "expect": {"regex": "^!$"}}
BOTH = answer('printf("!\\n"); return 2 * n;')
ONLY_BONUS = answer('printf("!\\n"); return n;')


def test_extra_credit_that_is_missed_is_no_failure(room):
    room.set_task([BONUS, *TESTS], reference=RIGHT)
    assert room.run("verify").status == 1
    room.set_task([BONUS, *TESTS], reference=BOTH)
    plain = room.test(RIGHT)
    assert [plain[key] for key in ("verdict", "score", "max_score", "status")] == [
        "passed",
        10,
        10,
        0,
    ]
    assert [run.get("extra") for run in plain["runs"]] == [True, None]
    assert room.test(BOTH)["score"] == 12
    assert room.test(WRONG)["message"] == by_test(room.test(WRONG))["twice"]["message"]

    def shown(*flags):
        return room.run("test", "task", room.hand_in(RIGHT), *flags)

    assert "wrong answer  (extra credit)" in shown().output
    assert [test["max_score"] for test in shown("-f", "gradescope").json["tests"]] == [0, 10]
    suite = ElementTree.fromstring(shown("-f", "junit").output)[0]
    assert (suite.get("failures"), suite.get("skipped")) == ("0", "1")


def test_extra_credit_in_a_class(room):
    room.set_task([*TESTS, {**BONUS, "hidden": True}])
    room.configure(totals={"all": {"task": 50}})
    room.enrol(**{name: answer(f"return {name} * 0 + 42;") for name in "12345"})
    room.grade()  # Nobody earns it, and that holds no score.
    room.enrol(both=BOTH, bonus=ONLY_BONUS)
    room.grade()
    assert room.column("score") == {**dict.fromkeys("12345", 10), "both": 12, "bonus": 2}
    assert set(room.column("max_score").values()) == {10}
    assert room.results()["both"]["runs"][1]["extra"]
    rows = {row["id"]: row for row in csv.DictReader(io.StringIO(room.run("export", "all").output))}
    assert (rows["both"]["score"], rows["both"]["max_score"]) == ("60", "50")
    assert room.run("report", "task", "-o", room.folder / "report").status == 0
    assert any("extra credit" in page.read_text() for page in room.folder.glob("report/*/*.html"))

    room.set_task([BONUS])
    refused = room.run("export", "all")
    assert refused.status == 2 and "all points of task are extra credit" in refused.errors


@pytest.mark.parametrize(
    "late, score",
    [
        ({"penalty": "50%"}, 6),
        ({"penalty": "50%", "of": "max"}, 7),
        ({"penalty": "100%", "of": "max"}, 0),
    ],
)
def test_a_late_penalty_takes_from_extra_credit_too(room, late, score):
    room.set_task([*TESTS, BONUS])
    room.configure(late=late, tasks={"task": {"due": "2001-01-01"}})
    room.enrol(both=BOTH)
    room.grade()
    assert room.column("score") == {"both": score}


def test_a_kit_keeps_extra_credit_outside_the_maximum(room):
    hidden = {**BONUS, "name": "secret", "hidden": True}
    room.set_task([*TESTS, BONUS, hidden], reference=BOTH)
    kit = room.folder / "kit"
    assert room.run("kit", "task", "-o", kit).status == 0
    assert "Hidden tests for extra credit (2 points)" in (kit / "README.md").read_text()
    (kit / "answer.c").write_text(BOTH["answer.c"])
    result = pargrade("test", "--json", cwd=kit).json
    assert (result["score"], result["max_score"]) == (12, 10)
