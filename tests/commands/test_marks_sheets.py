"""A sheet of marks never reverts a newer mark, and never splits one at its decimal comma."""

import pytest
from classroom import RIGHT

HEADER = "id,name,style (of 2),report (of 9),why"


@pytest.fixture
def marking(room):
    room.enrol(a=RIGHT, b=RIGHT)
    room.configure(tasks={"task": {"rubric": {"style": 2, "report": 9}}})
    room.grade(status=3)
    return room


def written(room):
    return room.run("mark", "task").output


def read(room, text, name="marks.csv", who="ann", status=0):
    path = room.folder / name
    path.write_text(text)
    outcome = room.run("mark", "task", "--from", path, "--why", "by the guide", "--who", who)
    assert outcome.status == status, outcome
    return outcome.errors


def mark(room, student, points):
    words = "mark", "task", student, "style", points, "--why", "looked again", "--who", "bob"
    assert room.run(*words).status == 0


def given(room):
    return room.sql("SELECT student, points FROM decisions WHERE kind = 'mark' ORDER BY number")


def styled(sheet, **points):
    for student, value in points.items():
        assert f"\n{student},,," in sheet
        sheet = sheet.replace(f"\n{student},,,", f"\n{student},,{value},")
    return sheet


@pytest.mark.parametrize("was_read", [False, True])
@pytest.mark.parametrize("stamped", [False, True])
def test_an_older_sheet_does_not_revert_a_newer_mark(marking, stamped, was_read):
    sheet = styled(written(marking) if stamped else HEADER + "\nb,,,,\na,,,,\n", a=1)
    if was_read:
        read(marking, sheet)
    mark(marking, "a", "2")
    before = given(marking)
    said = read(marking, styled(sheet, b=1), status=2)
    assert f"marks.csv:{2 if stamped else 3}:4" in said
    assert "gives a 1 for style, but bob gave 2" in said and "Empty the cell" in said
    assert given(marking) == before
    read(marking, written(marking).replace("\na,,2,", "\na,,1,"))
    assert given(marking) == before + [("a", 1)]


def test_two_markers_fill_copies_of_one_sheet(marking):
    blank = written(marking)
    read(marking, styled(blank, a=1), "first.csv")
    read(marking, styled(blank, b=2), "second.csv")
    assert "ann gave 1" in read(marking, styled(blank, a=0, b=2), "second.csv", status=2)
    assert "ann gave 1" in read(marking, styled(blank, a=0), "first.csv", "bob", status=2)
    assert given(marking) == [("a", 1), ("b", 2)]


@pytest.mark.parametrize("stamped", [False, True])
def test_one_marker_edits_their_sheet_and_reads_it_again(marking, stamped):
    blank = written(marking) if stamped else HEADER + "\na,,,,\nb,,,,\n"
    for points in ({"a": 1}, {"a": 1, "b": 2}, {"a": 1.5, "b": 2}, {"a": 0, "b": 2}):
        read(marking, styled(blank, **points))
    assert "ann gave 0" in read(marking, styled(blank, a=1), status=2)
    assert given(marking) == [("a", 1), ("b", 2), ("a", 1.5), ("a", 0)]


def test_an_older_sheet_does_not_restore_a_mark_that_was_taken_back(marking):
    mark(marking, "a", "2")
    sheet = written(marking)
    assert marking.run("undo", "task", "1", "--why", "a slip", "--who", "cyd").status == 0
    assert "cyd took the mark back" in read(marking, sheet, status=2)
    read(marking, styled(written(marking), a=2))
    assert given(marking) == [("a", 2), ("a", 2)]


def test_a_decimal_comma_between_commas_is_refused(marking):
    for sheet in [
        styled(written(marking), a="1,5"),
        styled(HEADER + "\na,,,,\n", a="1,5"),
        HEADER + "\na,,2,1,5\n",
        "id,style\na,1,5\n",
        "id,report,style\na,1,5\n",
    ]:
        assert "1,5 may be a decimal comma" in read(marking, sheet, status=2)
    assert given(marking) == []
    read(marking, HEADER + '\na,,"1,5",,\nb,,1,5,\n')
    assert given(marking) == [("a", 1.5), ("b", 1), ("b", 5)]


def test_headings_may_hold_no_break_spaces(marking):
    assert "is empty; `pargrade mark" in read(marking, "", status=2)
    read(marking, "Student ID,style (of 2)\na,1\n".replace(" ", "\u00a0"))
    assert given(marking) == [("a", 1)]
