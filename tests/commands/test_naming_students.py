"""Staff name a student by id, login or name."""

import pytest
from classroom import RIGHT, WRONG, Classroom

ROSTER = """id,name,login,email,canvas id,repo
001,Sample Müller,smuell,first@example.org,2,repos/001
002,"Lee, Sample",slee,second@example.org,3,repos/002
003,Sample Lee Park,park,third@example.org,4,repos/003
004,Other Park,opark,fourth@example.org,5,repos/004
smuell2,Twin Sample,twin1,fifth@example.org,6,repos/smuell2
muller,Twin Sample,twin2,sixth@example.org,7,repos/muller
"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("named"))
    others = dict.fromkeys(["002", "003", "004", "smuell2", "muller"], WRONG)
    room.enrol(**{"001": RIGHT}, **others)
    room.roster.write_text(ROSTER)
    room.configure(tasks={"task": {"due": "2099-01-01", "rubric": {"style": 2}}})
    room.grade(status=3)
    return room


@pytest.mark.parametrize(
    "text, student",
    [
        ("001", "001"),
        ("SMuell", "001"),
        ("First@example.org", "001"),
        ("first", "001"),
        ("muller, sample", "001"),
        ("Sample Park", "003"),
        ("other", "004"),
        ("muller", "muller"),
    ],
)
def test_show_finds_the_student_in_either_order(graded, text, student):
    for words in ([text], [text, "task"], ["task", text]):
        assert graded.run("show", *words).output.startswith(f"task: {student} ")


def test_show_says_which_word_is_wrong(graded):
    assert "name a student too" in graded.run("show", "task").errors
    assert '"tsak"' in graded.run("show", "tsak", "001").errors
    assert '"009"' in graded.run("show", "task", "009").errors


@pytest.mark.parametrize(
    "text, words",
    [
        ("Twin Sample", "smuell2 (Twin Sample)\n  muller (Twin Sample)"),
        ("Sample Lee", "could mean 2 students"),
        ("park", "could mean 2 students"),
        ("Mül", "has no student"),
        ("Lee Lee", "has no student"),
        ("2", "has no student"),
        ("", "has no student"),
    ],
)
def test_no_grade_is_changed_on_a_guess(graded, text, words):
    before = graded.sql("SELECT * FROM decisions")
    outcome = graded.run("adjust", "task", "001", text, "--points", "1", "--why", "a sample")
    assert outcome.status == 2 and words in outcome.errors
    assert graded.sql("SELECT * FROM decisions") == before


def test_every_command_records_the_id(graded):
    mended = graded.hand_in(RIGHT)
    for command, *words in (
        ("mark", "style", "1"),
        ("adjust", "002", "--points", "1"),
        ("extend", "002", "--by", "1d"),
        ("redate", "2020-01-01"),
        ("fix", mended, "--deduct", "1"),
        ("excuse",),
    ):
        outcome = graded.run(command, "task", "slee", *words, "--why", "a sample")
        assert outcome.status == 0 and '"slee" is 002 (Lee, Sample)' in outcome.errors, outcome
    assert graded.sql("SELECT student FROM decisions") == [("002",)] * 6
    for words in (
        ("pick", "task", "opark"),
        ("replay", "task", "opark"),
        ("export", "task", "--student", "opark"),
        ("release", "task", "opark"),
        ("settle", "task", "opark", "--kind", "stale", "--why", "a sample"),
        ("invite", "opark"),
        ("webhook", "opark"),
    ):
        outcome = graded.run(*words)
        assert '"opark" is 004' in outcome.errors and "no student" not in outcome.errors, outcome
