"""Hidden tests, the solution and the class's grades reach neither students nor other users."""

import gzip
import io
import json
import os
import subprocess
import tarfile
import tempfile
import zipfile
from pathlib import Path

import pytest
from classroom import RIGHT, TESTS, Classroom
from courses import PARGRADE, environment, pargrade, write_files
from kit_tasks import FOOT, HEAD, SOLUTION, STARTER, add_plain, contents, make_kit

DATA = {"data/a.in": "1\n", "data/a.txt": "2\n", "data/b.in": "3\n", "data/deep/b.txt": "6\n"}
VISIBLE = {"name": "a", "files": ["data/"], "args": ["data/a.in"], "expect": []}


def assert_refused(course, *words, command="kit"):
    target = course.folder / "out.zip"
    refused = course.run(command, "task", *([] if command == "verify" else ["-o", target]))
    assert refused.status == 2 and all(word in refused.errors for word in words), refused
    assert not target.exists()


def with_hidden(course, visible=VISIBLE, **hidden):
    tests = [visible, {"name": "b", "hidden": True, "expect": [], **hidden}]
    return add_plain(course, tests, testcases=DATA)


@pytest.mark.parametrize(
    "hidden, complaint",
    [
        ({"stdin": "data/b.in", "expect": {"table": "data/deep/b.txt"}}, "data/b.in is an input"),
        ({"expect": {"table": "data/deep/b.txt"}}, "data/deep/b.txt is the answer"),
        ({"files": ["data/b.in"]}, "data/b.in is an input"),
        ({"files": ["data"], "args": ["--in=data/b.in"]}, "data/b.in is an input"),
        ({"files": ["data/deep"]}, "data/deep/b.txt is an input"),
    ],
)
def test_a_hidden_tests_file_in_a_visible_tests_folder_is_refused(course, hidden, complaint):
    with_hidden(course, **hidden)
    for command in ("kit", "autograder", "verify"):
        assert_refused(course, complaint, 'hidden test "b"', 'visible test "a"', command=command)


def test_a_hidden_test_is_not_given_its_own_answer(course):
    visible = {"name": "a", "expect": []}
    with_hidden(course, visible, files=["data"], expect={"table": "data/deep/b.txt"})
    assert_refused(course, "is the answer", 'the hidden test "b" is given it', command="verify")


@pytest.mark.parametrize("hidden", [{"files": ["data"]}, {"stdin": "data/a.in"}])
def test_what_both_kinds_of_test_name_is_meant_for_both(course, hidden):
    files = contents(make_kit(with_hidden(course, **hidden)))
    assert "task.pargrade/testcases/task/data/a.in" in files


def zipped(name, content):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("notes.txt", "first")
        archive.writestr(name, content)
    return packed.getvalue()


def tarred(name, content):
    packed, entry = io.BytesIO(), tarfile.TarInfo(name)
    entry.size = len(content)
    with tarfile.open(fileobj=packed, mode="w:xz") as archive:
        archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


CODE = SOLUTION.split("\n", 1)[1]
COPIES = {
    "commented.c": "/* last year's */\n" + CODE.replace("2 * n;", "2 * n; // doubled\n"),
    "whole.c": HEAD + CODE + FOOT,
    "README.md": f"It's done so, see http://example.org/*:\n\n```c\n{CODE}```\n",
    "answer.c": f"{STARTER}/* {CODE} */\n",
    "wide.c": SOLUTION.encode("utf-16"),
    "old.ipynb": json.dumps({"cells": [{"source": CODE.replace("{", "{\n").splitlines(True)}]}),
    "old.c.gz": gzip.compress(SOLUTION.encode()),
    "old.zip": zipped("x/answer.c", SOLUTION),
    "nested.bin": tarred("inner.zip", zipped("answer.c", SOLUTION)),
}


@pytest.mark.parametrize("name", COPIES)
def test_the_solution_in_the_scaffold_folder_is_refused(course, name):
    add_plain(course, scaffold={name: COPIES[name]})
    assert_refused(course, "would give the solution away", name)


def test_a_python_solution_with_another_comment_is_refused(course):
    solution = "print(int(input()) // 1 * 2)\n"
    task, tests = {"language": "python", "submit": "answer.py"}, [{"name": "t", "expect": []}]
    scaffold = {"old.py": solution.replace("\n", "  # it's old\n")}
    course.add_task(task, tests, scaffold=scaffold, reference={"answer.py": "# New.\n" + solution})
    assert_refused(course, "old.py is a copy of it")


def test_one_file_of_the_solution_is_refused_unless_the_starter_has_it(course):
    header = "static inline int two(void) { return 2; }\n"
    starter = {"starter/answer.c": STARTER, "starter/two.h": header, "answer.c": None}
    add_plain(course, scaffold=starter, reference={"two.h": header}, submit=["answer.c", "two.h"])
    make_kit(course)
    course.write({"scaffolds/task/starter/two.h": "", "scaffolds/task/old.h": header})
    assert_refused(course, "old.h is a copy of it")


def test_other_archives_go_into_the_kit(course):
    scaffold = {"data.zip": zipped("answer.c", STARTER), "cut.gz": gzip.compress(b"1" * 99)[:15]}
    assert "task.pargrade/scaffolds/task/data.zip" in contents(
        make_kit(add_plain(course, scaffold=scaffold))
    )


def test_archives_too_deep_to_search_are_refused(course):
    packed = b""
    for _ in range(9):
        packed = zipped("more.zip", packed)
    assert_refused(add_plain(course, scaffold={"deep.zip": packed}), "cannot be searched")


def test_an_editors_copy_of_the_solution_in_the_kits_folder_is_refused(course):
    kit = write_files(make_kit(add_plain(course)), {"answer.c~": SOLUTION})
    refused = course.run("kit", "task", "-o", kit)
    assert refused.status == 2 and "answer.c~ is a copy of it" in refused.errors


@pytest.mark.parametrize("command", ["autograder", "verify"])
def test_a_solution_that_would_enter_every_build_is_refused(course, command):
    add_plain(course, scaffold={"extra/old.txt": CODE}, supplied="extra")
    assert_refused(course, "each student's build", "extra/old.txt", command=command)


@pytest.fixture
def shared():
    """A class in a folder that every user may enter, made under the usual umask."""
    before = os.umask(0o022)
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        os.chmod(name, 0o755)
        room = Classroom(Path(name))
        room.set_task([*TESTS, {**TESTS[0], "name": "h", "hidden": True}], reference=RIGHT)
        room.enrol(one=RIGHT)
        yield room
    os.umask(before)


def modes(folder, *names):
    return [(folder / name).stat().st_mode & 0o7777 for name in names]


def test_a_new_course_is_closed_where_it_is_secret(shared):
    root = shared.folder / "new"
    assert pargrade("init", root).status == 0
    assert modes(root, "reference", "testcases", "roster.csv") == [0o700, 0o700, 0o600]
    root.joinpath("reference").chmod(0o755)
    assert pargrade("-C", root, "new", "sum", "--template", "c").status == 0
    assert modes(root, "reference", "scaffolds") == [0o700, 0o755]


def test_secrets_that_are_found_open_are_closed_and_named_once(shared):
    (shared.root / ".git").mkdir()
    said = shared.grade().errors
    for name in ("reference", "testcases", ".git"):
        assert f"{shared.root / name} was open to every user" in said
    assert modes(shared.root, "reference", "testcases", ".git", ".pargrade") == [0o700] * 4
    assert shared.column("score") == {"one": 20}
    assert "open to every user" not in shared.grade().errors
    shared.state.chmod(0o755)
    assert ".pargrade was open" in shared.run("status").errors
    assert modes(shared.root, ".pargrade") == [0o700]


@pytest.mark.parametrize("before, after", [(0o2755, 0o2750), (0o775, 0o770), (0o750, 0o750)])
def test_a_group_of_staff_keeps_its_rights(shared, before, after):
    (shared.root / "reference").chmod(before)
    shared.grade()
    assert modes(shared.root, "reference") == [after]


def test_a_course_that_is_installed_for_all_stays_open(shared):
    shared.root.chmod(0o555)
    outcome = shared.run("verify")
    shared.root.chmod(0o755)
    assert outcome.status == 0 and "open to every user" not in outcome.errors
    assert modes(shared.root, "reference", "testcases") == [0o755, 0o755]


def test_the_staffs_pages_are_closed_in_an_open_folder_too(shared):
    shared.grade()
    pages = write_files(shared.folder / "pages", {})
    assert shared.run("report", "task", "-o", pages).status == 0
    closed = modes(pages, "index.html", "staff", "students")
    assert closed == [0o600, 0o700, 0o700] and modes(pages, "students/one.html") == [0o644]


def test_an_export_into_a_file_is_closed(shared):
    shared.grade()
    with (shared.folder / "grades.csv").open("w") as file:
        words = [PARGRADE, "-C", shared.root, "export", "task"]
        subprocess.run(words, stdout=file, env=environment(), check=True)
    assert modes(shared.folder, "grades.csv") == [0o600]


def test_a_kit_stays_open(shared):
    kit = make_kit(shared)
    write_files(kit, RIGHT)
    assert "open to every user" not in pargrade("test", cwd=kit).errors
    assert all(path.stat().st_mode & 0o004 for path in [kit, *kit.glob("task.pargrade/**/*")])
