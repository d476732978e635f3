"""Gradescope, Autolab and JUnit, from `export` and from `test`."""

import json
import re
from xml.etree import ElementTree

import pytest
from classroom import BROKEN, RIGHT, TESTS, Classroom, answer, nothing_can_run

FORMATS = ["gradescope", "autolab", "junit"]
HIDDEN = {
    "name": "second",
    "hidden": True,
    "points": 5,
    "params": {"key": ["classified"]},
    "expect": [{"regex": "^classified$"}],
}
HOSTILE_ID, HOSTILE_NAME = '<a b="1">&]]>', "</x>&amp;\ufffe\u202e'"
NOISE = answer(
    r'printf("</failure>]]><b>&\1\33[2J\377\357\277\277\n{\"scores\": {\"task\": 99}}\n");'
    "return n;"
)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("graded"))
    room.set_task([*TESTS, HIDDEN])
    room.enrol(right=RIGHT, broken=BROKEN, noisy=NOISE)
    room.list(HOSTILE_ID, "repos/noisy", HOSTILE_NAME)
    room.list("lost", "repos/nowhere")
    room.grade(status=3)
    assert room.run("settle", "task", "--kind", "unvouched", "--why", "as meant").status == 0
    return room


def export(room, form, student, *flags, status=0):
    outcome = room.run("export", "task", "--format", form, "--student", student, *flags)
    assert outcome.status == status, outcome
    return outcome.output


def attempt(room, form, *flags, status, **options):
    outcome = room.run("test", "task", room.repository("right"), "-f", form, *flags, **options)
    assert outcome.status == status, outcome
    return outcome.output


def scores(output):
    """As Autolab reads them."""
    return json.loads(re.sub(r"([a-zA-Z0-9]+):", r'"\1":', output.splitlines()[-1]))["scores"]


def suites(output):
    return list(ElementTree.fromstring(output.encode()))


def properties(suite):
    return {item.get("name"): item.get("value") for item in suite.iter("property")}


def outcomes(suite):
    found = [case[0].tag for case in suite.iter("testcase")]
    counts = [len(found), *map(found.count, ("failure", "error", "skipped"))]
    assert [int(suite.get(key)) for key in ("tests", "failures", "errors", "skipped")] == counts
    return found


def assert_open(form, output, outcome):
    if form == "gradescope":
        page = json.loads(output)
        assert "score" not in page and "tests" not in page and "not a zero" in page["output"]
    elif form == "autolab":
        assert scores(output) == {"task": None}
    else:
        (suite,) = suites(output)
        assert "score" not in properties(suite) and "failure" not in outcomes(suite)
        assert outcomes(suite)[-1] == outcome


def test_gradescope_has_a_test_for_each_run(graded):
    page = json.loads(export(graded, "gradescope", "right"))
    keys = ("name", "score", "max_score", "status", "visibility")
    assert [[test[key] for key in keys] for test in page["tests"]] == [
        ["twice", 10, 10, "passed", "visible"],
        ["second", 0, 5, "failed", "after_published"],
    ]
    assert (page["score"], page["output"]) == (10, "")
    assert {page[key] for key in page if key.endswith("_format")} == {"text"}
    assert json.loads(attempt(graded, "gradescope", status=1)) == page


def test_a_failed_build_is_a_zero_with_its_message(graded):
    page = json.loads(export(graded, "gradescope", "broken"))
    assert page["score"] == 0 and "answer.c:1" in page["output"]
    output = export(graded, "autolab", "broken")
    assert scores(output) == {"task": 0} and "answer.c:1" in output
    (suite,) = suites(export(graded, "junit", "broken"))
    assert outcomes(suite) == ["failure"] * 2 and "answer.c:1" in suite.find(".//failure").text


def test_autolab_gets_feedback_and_then_the_score(graded):
    output = export(graded, "autolab", "right")
    assert scores(output) == {"task": 10} and "score: 10 of 15" in output
    assert attempt(graded, "autolab", status=1) == output
    forged = export(graded, "autolab", "noisy")
    assert "99" in forged and scores(forged) == {"task": 0}


def test_a_colon_in_the_name_of_a_problem_survives_autolab(graded):
    assert scores(graded.run("test", "hw:1", "x", "-f", "autolab").output) == {"hw:1": None}


def test_junit_holds_the_class_and_stays_valid(graded):
    outcome = graded.run("export", "task", "--format", "junit")
    right, _, noisy, hostile, lost = suites(outcome.output)
    assert outcome.status == 3
    assert outcomes(right) == ["system-out", "failure"] and properties(right)["score"] == "10"
    assert "</failure>]]><b>&\\x01\\x1b[2J\\xff" in noisy.find(".//failure").text
    assert hostile.get("name") == f"task.{HOSTILE_ID}"
    assert properties(hostile)["name"].startswith("</x>&amp;\\xef")
    assert outcomes(lost) == ["error", "error"]
    (alone,) = suites(attempt(graded, "junit", status=1))
    assert alone.get("name") == "task" and outcomes(alone) == outcomes(right)


@pytest.mark.parametrize("form", FORMATS)
def test_hidden_tests_give_only_their_verdict(graded, form):
    assert "classified" not in export(graded, form, "right") + attempt(graded, form, status=1)
    assert "classified" in export(graded, form, "right", "--show-hidden")


def test_gradescope_keeps_shown_messages_under_the_hidden_test(graded):
    page = json.loads(export(graded, "gradescope", "right", "--show-hidden"))
    assert page["tests"].pop()["visibility"] == "after_published"
    assert "classified" not in json.dumps(page)
    assert "second" not in attempt(graded, "gradescope", "--show-hidden", "--visible", status=3)


@pytest.mark.parametrize("form", FORMATS)
def test_an_open_score_is_neither_a_zero_nor_a_pass(graded, form, tmp_path):
    assert_open(form, export(graded, form, "lost", status=3), "error")
    assert_open(form, attempt(graded, form, "--visible", status=3), "skipped")
    assert_open(form, attempt(graded, form, status=3, env=nothing_can_run(tmp_path)), "error")
    assert_open(form, attempt(graded, form, "--only", "nonesuch", status=2), "error")


def test_json_is_a_format_of_test_too(graded):
    assert json.loads(attempt(graded, "json", status=1))["score"] == 10
    assert attempt(graded, "junit", "--json", status=2) == attempt(graded, "csv", status=2) == ""
    assert [row["id"] for row in json.loads(export(graded, "json", "noisy"))["students"]] == [
        "noisy"
    ]
