"""`export` fills one column of a Canvas or Moodle file, and keeps every other byte."""

import csv
import io
import shutil
import subprocess

import pytest
from classroom import RIGHT, TESTS, WRONG, Classroom, answer
from courses import PARGRADE, SOURCE, Outcome, environment

SAMPLES = SOURCE / "tests/data/gradebooks"
CANVAS, MOODLE, GERMAN = (
    (SAMPLES / f"{name}.csv").read_text("utf-8") for name in ("canvas", "moodle", "moodle-de")
)
ONE, TWO, THREE = "Section,4.50,", "Section,5.00,", "three,Sample Section,,"


def canvas(one="", two="", three="", text=CANVAS):
    for before, cell in ((ONE, one), (TWO, two), (THREE, three)):
        assert text.count(before) == 1
        text = text.replace(before, before + cell)
    return text


FILLED = canvas("10.00", "3.33", "0.00")


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """00123 has 10 of 10, 00124 a third, and 00125 nothing."""
    room = Classroom(tmp_path_factory.mktemp("graded"))
    tests = [
        {"name": "any", "points": 10 / 3, "expect": [{"regex": "^4"}]},
        {**TESTS[0], "points": 20 / 3},
    ]
    room.set_task(tests, title="Twice 1.1")
    room.enrol(**{"00123": RIGHT, "00124": answer("return 41;"), "00125": WRONG})
    room.grade()
    return room


def fill(room, content, *flags, kind="canvas"):
    """The output is bytes if the content is."""
    path = room.folder / "download.csv"
    saved = content if isinstance(content, bytes) else content.encode()
    path.write_bytes(saved)
    words = [PARGRADE, "-C", room.root, "export", "task", "-f", kind, "--into", path, *flags]
    done = subprocess.run(words, env=environment(), capture_output=True, timeout=300)
    assert path.read_bytes() == saved and done.returncode in (0, 2, 3), done.stderr
    output = done.stdout if isinstance(content, bytes) else done.stdout.decode()
    return Outcome(done.returncode, output, done.stderr.decode())


def refusal(room, content, *flags, **options):
    outcome = fill(room, content, *flags, **options)
    assert outcome.status == 2 and not outcome.output
    return outcome.errors


def rewritten(text, change=lambda cell: cell, **dialect):
    out = io.StringIO()
    rows = csv.reader(io.StringIO(text))
    csv.writer(out, **dialect).writerows([change(cell) for cell in row] for row in rows)
    return out.getvalue()


def with_commas(cell):
    return cell.replace(".", ",")


def test_canvas_gets_its_column_and_nothing_else(graded):
    outcome = fill(graded, CANVAS)
    assert (outcome.status, outcome.output) == (0, FILLED)
    assert outcome.errors == (
        'pargrade: "Task (502)", out of 10: 3 of 3 rows graded, matched by "SIS User ID"\n'
    )
    assert fill(graded, FILLED) == outcome


SAVED_AS = {
    "mark-crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed-ends": lambda text: text.replace("\n", "\r\n", 4).rstrip().encode(),
    "1252": lambda text: text.replace("Two,", "€ÿ,").encode("cp1252"),
    "astral": lambda text: text.replace("Zoë", "𝒵例").encode(),
    "utf16": lambda text: rewritten(text.replace("Zoë", "𝒵ഊ"), delimiter="\t").encode("utf-16"),
    "utf16-big": lambda text: ("\ufeff" + text.replace("Zoë", "𝒵ഊ")).encode("utf-16-be"),
    "utf16-bare": lambda text: text.encode("utf-16-le"),
    "utf16-big-bare": lambda text: text.encode("utf-16-be"),
    "quoted": lambda text: rewritten(text, quoting=csv.QUOTE_ALL).encode(),
    "semicolons": lambda text: rewritten(text, with_commas, delimiter=";").encode(),
    "semicolons-points": lambda text: rewritten(text, delimiter=";").encode(),
    "quoted-commas": lambda text: rewritten(text, with_commas).encode(),
    "title": lambda text: ("Grades\n\n" + text + ",,,\n\nThree students\n\x1a").encode(),
    "line-in-name": lambda text: text.replace("Zoë", 'Z\r\n""o""').encode(),
    "two-names": lambda text: text.replace("Student,ID", "LastName,FirstName,ID")
    .replace("\n,,", "\n,,,")
    .replace("Possible,", "Possible,,")
    .replace('"', "")
    .encode(),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_the_file_stays_as_it_was_saved(graded, form):
    outcome = fill(graded, SAVED_AS[form](CANVAS))
    assert (outcome.status, outcome.output) == (0, SAVED_AS[form](FILLED))


@pytest.mark.parametrize("end", ["", "\n", "\r\n"])
@pytest.mark.parametrize("cells", ["", ",", ",,", ",,7"])
def test_the_last_cell_of_the_file_may_be_empty_or_absent(graded, cells, end):
    top = "Student,ID,SIS Login ID,Section,Task (1)\nPoints Possible,,,,10\nA,1,00123"
    assert fill(graded, top + cells + end).output == top + ",,10.00" + end


def test_excused_and_unassigned_stay_and_a_replaced_grade_is_named(graded):
    outcome = fill(graded, canvas("EX", "9", "N/A"))
    assert (outcome.status, outcome.output) == (0, canvas("EX", "3.33", "N/A"))
    for said in ("excused, and left so:\n  00123", "00124 (was 9)", "(N/A), and left so:\n  00125"):
        assert said in outcome.errors


def test_text_in_a_cell_is_not_overwritten(graded):
    outcome = fill(graded, canvas("ex", "B+"))
    assert (outcome.status, outcome.output) == (3, canvas("ex", "B+", "0.00"))


def test_an_open_or_outdated_score_is_never_written(room):
    room.enrol(one=RIGHT, three=WRONG)
    room.list("two", "repos/nowhere")
    room.grade(status=3)
    for before in ("", "7.00"):
        outcome = fill(room, canvas(two=before))
        assert (outcome.status, outcome.output) == (3, canvas("10.00", before, "0.00"))
        assert "no finished score" in outcome.errors and '"SIS Login ID"' in outcome.errors
    assert fill(room, canvas(two="EX")).status == 0
    assert room.run("pick", "task", "three", "answer.c").status == 0
    outcome = fill(room, canvas(two="EX"))
    assert (outcome.status, outcome.output) == (3, canvas("10.00", "EX"))
    room.set_task([{**TESTS[0], "points": 25}])
    outcome = fill(room, CANVAS, "--column", "Essay")
    assert (outcome.status, outcome.output) == (3, CANVAS)


def test_unmatched_students_on_either_side_are_named(graded):
    outcome = fill(graded, CANVAS.replace("00124", "124"))
    assert (outcome.status, outcome.output) == (
        3,
        canvas("10.00", "", "0.00").replace("00124", "124"),
    )
    assert "not in the file, so without a grade:\n  00124\n" in outcome.errors
    assert "not in the roster, and left as they are:\n  Two, Sample (line 5)\n" in outcome.errors
    extra = '"\x1b[2JFour",9004,00126,four,Sample Section,,8,,,\n'
    outcome = fill(graded, CANVAS + extra)
    assert (outcome.status, outcome.output) == (0, FILLED + extra)
    assert "Four (line 8)" in outcome.errors and "\x1b" not in outcome.errors


def test_columns_that_disagree_need_a_choice(graded):
    crossed = CANVAS.replace("9002", "00123")
    assert "--match COLUMN" in refusal(graded, crossed)
    assert fill(graded, crossed, "--match", "sis user id").output == FILLED.replace("9002", "00123")
    assert "called Section" in refusal(graded, CANVAS, "--match", "Section")
    assert fill(graded, CANVAS.replace("9001", "00123")).status == 0


def test_a_few_matches_may_be_chance(graded):
    text = CANVAS.replace(",001", ",1").replace("9001", "00123")
    assert 'only 1 of the roster\'s 3 ids are in the column "ID"' in refusal(graded, text)
    outcome = fill(graded, text, "--match", "ID")
    assert (outcome.status, outcome.output) == (3, canvas("10.00", text=text))


def test_missing_late_and_stale_work_is_named(room):
    room.configure(tasks={"task": {"due": "2001-01-01"}})
    room.enrol(one=RIGHT, two=RIGHT)
    room.list("three", "")
    room.grade()
    outcome = fill(room, CANVAS)
    assert (outcome.status, outcome.output) == (0, canvas("10.00", "10.00", "0.00"))
    assert "is 0:\n  three\n" in outcome.errors and "deducted:\n  one; two\n" in outcome.errors
    shutil.rmtree(room.repository("two"))
    room.grade(status=3)
    stale = fill(room, CANVAS)
    assert (stale.status, stale.output) == (3, canvas("10.00", "", "0.00"))
    assert "says why:\n  two\n" in stale.errors


@pytest.mark.parametrize("column", ["task", "All"])
def test_a_missing_hand_in_never_overwrites_a_grade(room, column):
    room.configure(totals={"All": {"task": 10}})
    room.enrol(one=RIGHT, two=WRONG)
    room.list("three", "")
    room.grade()
    path = room.folder / "grades.csv"
    path.write_text(canvas("", "7.00", "8.00"))
    words = "export", column, "-f", "canvas", "--into", path, "--column", "502"
    outcome = room.run(*words)
    assert (outcome.status, outcome.output) == (3, canvas("10.00", "0.00", "8.00"))
    assert "three (has 8)" in outcome.errors
    room.run("adjust", "task", "three", "--score", "0", "--why", "nothing came")
    outcome = room.run(*words)
    assert (outcome.status, outcome.output) == (0, canvas("10.00", "0.00", "0.00"))


def test_a_reopened_hand_in_keeps_its_grade_in_moodle(room):
    room.enrol(**{"00123": RIGHT, "00125": WRONG})
    room.list("00124", "")
    room.grade()
    outcome = fill(room, MOODLE.replace('"No submission",', "Reopened,8.00", 1), kind="moodle")
    grades = [row["Grade"] for row in csv.DictReader(io.StringIO(outcome.output))]
    assert (outcome.status, grades) == (3, ["10.00", "8.00", "0.00"])
    assert "00124 (has 8)" in outcome.errors


def test_a_score_above_the_maximum_is_named_for_canvas(room):
    room.enrol(one=RIGHT, two=RIGHT, three=WRONG)
    room.grade()
    room.run("adjust", "task", "two", "--points", "2", "--why", "a bonus")
    outcome = fill(room, CANVAS)
    assert outcome.output == canvas("10.00", "12.00", "0.00")
    assert "above the maximum, and written as it is:\n  two\n" in outcome.errors


@pytest.mark.parametrize("heading", ["TASK (502)", "twice 1-1 (502)"])
def test_the_column_has_the_name_or_title_of_the_task(graded, heading):
    assert fill(graded, CANVAS.replace("Task (502)", heading)).output == FILLED.replace(
        "Task (502)", heading
    )


@pytest.mark.parametrize("name", ["502", "HW (2)", "hw (2) (502)"])
def test_a_column_is_named_by_title_or_number(graded, name):
    outcome = fill(graded, CANVAS.replace("Task", "HW (2)"), "--column", name)
    assert outcome.output == FILLED.replace("Task", "HW (2)")


@pytest.mark.parametrize(
    "most, cells",
    [
        ("2.5E+01", ("25.00", "8.33", "0.00")),
        ("25.00", ("25.00", "8.33", "0.00")),
        ('"1,000.00"', ("1000.00", "333.33", "0.00")),
        ('"1.000,00"', ('"1000,00"', '"333,33"', '"0,00"')),
    ],
)
def test_scores_are_scaled_only_when_asked(graded, most, cells):
    text = CANVAS.replace("10.00", most)
    assert "gives 10 points; make them the same, or add --scale" in refusal(graded, text)
    assert fill(graded, text, "--scale").output == canvas(*cells, text=text)


@pytest.mark.parametrize(
    "old, new, complaint",
    [
        ("Task", "Task quiz", 'no assignment is called "task"; give --column'),
        ("Task", "Twice 11", '"Warm-up (501)", "Twice 11 (502)", "Essay (503)"'),
        ("Essay", "Task", 'one of "Task (502)", "Task (503)"'),
        ("10.00", "", ':3:30: the maximum "" is not a number'),
        ("10.00", "0.00", "the maximum here is 0"),
        ("10.00", '"1,000"', "two ways"),
        ("    Points Possible", "", "no Points Possible row"),
        ("00125", "00123", ':6: "00123" is on line 4 already'),
        (",001", ",1", "with any leading zeros"),
        ('"Two, Sample"', "Two, Sample", "this row has 11 fields"),
        ('"Two, Sample"', '"Two, Sample', "quote is not closed"),
        (CANVAS, MOODLE, "not a Canvas gradebook"),
        (CANVAS, "", "the shell has emptied it"),
        (CANVAS, "PK\x03\x04", "workbook"),
    ],
    ids=range(14),
)
def test_a_doubtful_file_is_refused(graded, old, new, complaint):
    assert complaint in refusal(graded, CANVAS.replace(old, new), "--scale")


def moodle(*cells, text=MOODLE):
    for cell in cells:
        text = text.replace(",,10.00", f",{cell}\0,10.00", 1)
    return text.replace("\0", "")


def test_moodle_gets_its_grades_and_keeps_its_dates(graded):
    outcome = fill(graded, MOODLE, kind="moodle")
    assert (outcome.status, outcome.output) == (0, moodle("10.00", "3.33", "0.00"))
    assert outcome.errors.endswith('matched by "ID number"\n')


def test_a_german_worksheet_gets_commas_and_a_warning_about_dates(graded):
    outcome = fill(graded, GERMAN, kind="moodle")
    expected = GERMAN.replace('"1,00"', '"10,00"')
    for cell in ("3,33", "0,00"):
        expected = expected.replace(',,"10,00"', f',"{cell}","10,00"', 1)
    assert (outcome.status, outcome.output) == (0, expected)
    assert 'modified more recently" on upload:\n  00123\n' in outcome.errors


def test_german_headings_match_in_any_case(graded):
    outcome = fill(graded, GERMAN.upper(), kind="moodle")
    assert outcome.output == fill(graded, GERMAN, kind="moodle").output.upper() != ""


def test_a_locked_grade_is_left(graded):
    locked = MOODLE.replace("Yes", "No", 1)
    outcome = fill(graded, locked, kind="moodle")
    assert (outcome.status, outcome.output) == (3, moodle("", "3.33", "0.00", text=locked))
    assert "locked in Moodle" in outcome.errors
    assert fill(graded, moodle("10.00", text=locked), kind="moodle").status == 0


def test_addresses_match_in_any_case_and_a_bare_number_is_no_participant(room):
    room.enrol(**{"two@EXAMPLE.org": RIGHT, "71": RIGHT})
    room.grade()
    outcome = fill(room, MOODLE, kind="moodle")
    assert (outcome.status, outcome.output) == (3, moodle("", "10.00"))


@pytest.mark.parametrize(
    "old, new, complaint",
    [
        ("Maximum grade", "Scale", "not Scale"),
        ("Last modified (grade)", "x", "takes no worksheet without"),
        ("10.00", "100.00", "--scale"),
        (",Grade,", ",Note,", "in English or German"),
    ],
)
def test_a_doubtful_worksheet_is_refused(graded, old, new, complaint):
    assert complaint in refusal(graded, MOODLE.replace(old, new), kind="moodle")


@pytest.mark.parametrize(
    "words, complaint",
    [
        ("-f canvas", "--into FILE"),
        ("-f canvas --into nowhere.csv", "nowhere.csv"),
        ("--into x.csv", "add --format canvas"),
        ("-f moodle --into x.csv --student 00123", "--student does not go with"),
        ("-f gradescope", "--student ID"),
        ("-f autolab --student 123", 'no student with the id "123"'),
    ],
)
def test_a_bad_call_writes_nothing(graded, words, complaint):
    outcome = graded.run("export", "task", *words.split())
    assert (outcome.status, outcome.output) == (2, "") and complaint in outcome.errors


def test_a_gradebook_is_filled_in_place(graded):
    path, link = graded.folder / "in-place.csv", graded.folder / "link.csv"
    path.write_bytes(CANVAS.encode())
    link.symlink_to(path)
    words = ["export", "task", "-f", "canvas", "--into", link, "-o", link]
    assert graded.run(*words, "--column", "no such").status == 2
    assert path.read_bytes() == CANVAS.encode()
    outcome = graded.run(*words)
    assert outcome.status == 0 and not outcome.output
    assert path.read_bytes() == FILLED.encode() and link.is_symlink()
    assert not path.stat().st_mode & 0o077


def test_any_export_goes_to_a_file(graded):
    path = graded.folder / "new" / "grades.json"
    assert not graded.run("export", "task", "-f", "json", "-o", path).output
    assert path.read_text() == graded.run("export", "task", "-f", "json", "-o", "-").output
    refused = graded.run("export", "task", "-o", path.parent)
    assert refused.status == 2 and "-o takes a regular file" in refused.errors
