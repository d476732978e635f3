"""What one is told who calls a command too early, or in the wrong way."""

import re

import pytest
from classroom import RIGHT
from courses import pargrade


@pytest.mark.parametrize("command, status", [("tasks", 0), ("status", 0), ("verify", 2)])
def test_an_empty_course_says_how_to_make_a_task(tmp_path, command, status):
    assert pargrade("init", tmp_path).status == 0
    told = pargrade("-C", tmp_path, command)
    assert told.status == status and "`pargrade new TASK`" in told.output + told.errors


def test_show_before_any_grading(room):
    told = room.run("show", "one")
    assert told.status == 2 and "no task has been graded yet" in told.errors


def test_a_class_with_little_in_it(room):
    room.enrol(one=RIGHT, notes={"notes.txt": "no code\n"})
    room.list("away", "repos/away")
    assert "mean 5.00 of 10 among the 2 with a score" in room.grade(status=3).output
    picked = room.run("pick", "task", "notes")
    assert (picked.status, picked.output) == (0, "") and "--files" in picked.errors
    assert "lists the ids" in room.run("show", "0123456789").errors
    compared = room.run("similarity", "task").output
    assert " compared\n" in compared and "median" not in compared


def test_a_long_option_keeps_the_column_of_help():
    text = pargrade("similarity", "--help").output
    assert re.search(r"^ +--against-each FOLDER\n {25}also compare", text, re.M)
