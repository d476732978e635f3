"""What is graded when the answer has another name, or lies among other things."""

import subprocess
import unicodedata

import pytest
from classroom import RIGHT, SCAFFOLD, TASK, TESTS, WRONG
from courses import write_files
from git_servers import git
from tiny_tasks import add_framed

GOOD, STARTER = RIGHT["answer.c"], "int twice(int n) { return 0; }\n"


@pytest.fixture
def room(room):
    room.write({"scaffolds/task/answer.c": STARTER})
    return room


def seven_zipped(room, files):
    folder, archive = room.hand_in(files), room.folder / "work.7z"
    pack = ["cmake", "-E", "tar", "cf", archive, "--format=7zip", *files]
    subprocess.run(pack, cwd=folder, check=True)
    return archive


@pytest.mark.parametrize(
    "name, beside",
    [
        ("answer (1).c", {"answer.c": STARTER}),
        ("my answer (1).cpp", {}),
        ("src/lab1.c", {"README.md": "Lab 1", **SCAFFOLD}),
    ],
)
def test_the_one_file_that_could_be_meant_is_graded_and_named(room, name, beside):
    files = {name: GOOD, **beside}
    room.enrol(ann=files)
    room.grade()
    assert room.column("score") == {"ann": 10}
    assert room.test(files)["score"] == 10
    assert f"{name} was graded as answer.c." in room.run("test", "task", room.hand_in(files)).output


def test_the_untouched_starter_is_called_so(room):
    outcome = room.run("test", "task", room.hand_in({"answer.c": STARTER}))
    assert outcome.status == 1 and "The untouched starter was graded." in outcome.output


def test_nothing_is_guessed_between_two_files(room):
    result = room.test({"a.cpp": GOOD, "b.cpp": WRONG["answer.c"]})
    assert result["verdict"] == "missing" and "a.cpp\n  b.cpp" in result["message"]


def test_a_lone_upload_is_the_answer_whatever_its_name(room):
    room.add_task({**TASK, "submit": "lab0.c"}, TESTS, name="earlier", scaffold=SCAFFOLD)
    names = ["lab1.c", "answer.c.txt", "lab0.c", "answer.final"]
    uploads = {f"sample_10{n}_900{n}_{name}": GOOD for n, name in enumerate(names)}
    uploads["sample_104_9004_work.7z"] = seven_zipped(room, {"hw/answer.c": GOOD}).read_bytes()
    outcome = room.run("grade", "task", "--from", write_files(room.folder / "download", uploads))
    assert outcome.status == 0, outcome
    assert room.column("score") == {f"10{n}": 10 for n in range(5)}


def test_a_7z_archive_is_opened(room):
    archive = seven_zipped(room, {"Übung/answer.c": GOOD, "Übung/README.md": "Done"})
    assert room.test(archive)["score"] == 10
    archive.write_bytes(archive.read_bytes()[:-20])
    outcome = room.run("test", "task", archive)
    assert outcome.status != 0 and "pack it again" in outcome.output + outcome.errors


@pytest.mark.parametrize(
    "written, saved",
    [
        ("größe/maß é.h", unicodedata.normalize("NFD", "größe/maß é.h")),
        (unicodedata.normalize("NFD", "é.h"), "lib/é.h"),
        ("inc\\k.h", "inc/k.h"),
        (".\\Inc\\\\new\\k.h", "inc/new/k.h"),
    ],
)
def test_a_header_is_found_as_macos_and_windows_find_it(room, written, saved):
    room.set_task(forbid=["usleep"])
    answer = f'#include "{written}"\nint twice(int n) {{ return TWO * n; }}\n'
    beside = saved.rsplit("/", 1)[0] + "/two.h"
    files = {"answer.c": answer, saved: '#include "two.h"\n', beside: "enum { TWO = 2 };\n"}
    assert room.test(files)["score"] == 10
    files[saved] += "void nap(void) { usleep(1); }\n"
    assert room.test(files)["verdict"] == "rule_violation"


def test_padding_does_not_get_a_forbidden_call_past_the_check(room):
    room.set_task(forbid=["usleep"])
    result = room.test({"answer.c": ";" * 401_000 + "int twice(int n) { usleep(1); return 42; }"})
    assert (result["verdict"], result["score"]) == ("compile_error", 0)
    assert "more than 400000 tokens" in result["message"]


@pytest.mark.parametrize(
    "settings, course, path",
    [
        ({}, {}, "earlier/answer.c"),
        ({"folder": "hw1"}, {}, "hw1/answer.c"),
        ({}, {"tasks": {"earlier": {"folder": "labs/one"}}}, "labs/one/answer.c"),
        ({"submit": "first.c"}, {}, "first.c"),
    ],
)
def test_work_on_another_task_is_not_graded_as_this_one(room, settings, course, path):
    room.add_task({**TASK, **settings}, TESTS, name="earlier", scaffold=SCAFFOLD)
    room.configure(**course)
    room.enrol(ann={path: GOOD}, ben={path: WRONG["answer.c"], "answer.c": GOOD})
    room.grade()
    assert room.column("verdict") == {"ann": "missing", "ben": "passed"}
    assert room.column("score") == {"ann": 0, "ben": 10}
    assert room.test({path: GOOD}, task="earlier")["score"] == 10


def kinds_of_hold(room):
    return {who: [hold["kind"] for hold in holds] for who, holds in room.column("holds").items()}


def test_the_starter_is_held_only_beside_what_could_be_the_work(room):
    starter = {"answer.c": STARTER, "README.md": "Lab 1", **SCAFFOLD}
    room.enrol(idle=starter, linked=starter, packed={**starter, "work.rar": b"Rar!\x1a\7\0"})
    entry = f"160000,{'1' * 40},work"
    git(room.repository("linked"), "update-index", "--add", "--cacheinfo", entry)
    git(room.repository("linked"), "commit", "--quiet", "--message=Sample")
    room.grade(status=3)
    assert kinds_of_hold(room) == {"idle": [], "linked": ["answer"], "packed": ["answer"]}
    assert "work (a submodule)" in room.column("holds")["linked"][0]["text"]


def test_a_guess_does_not_hide_work_on_another_branch(room):
    room.enrol(ann={"demo.c": "int main(void) {}\n"})
    git(room.repository("ann"), "switch", "--quiet", "--create", "work")
    room.push("ann", RIGHT)
    git(room.repository("ann"), "switch", "--quiet", "-")
    room.grade(status=3)
    assert kinds_of_hold(room) == {"ann": ["branch"]}


def test_an_upload_that_is_named_for_another_task_is_held(room):
    room.add_task(TASK, TESTS, name="earlier", scaffold=SCAFFOLD)
    packed = seven_zipped(room, {"earlier/answer.c": GOOD}).read_bytes()
    download = write_files(room.folder / "download", {"sample_101_9001_work.7z": packed})
    assert room.run("grade", "task", "--from", download).status == 3
    assert kinds_of_hold(room) == {"101": ["answer"]}


def test_a_missing_answers_hint_lists_the_likely_files_first(course):
    add_framed(course)
    files = {f"a/data{number}.txt": "" for number in range(30)}
    files.update({"README.md": "", "z/one.cpp": "int a;", "two.cpp": "int b;"})
    message = course.test(files)["message"]
    assert "It holds:\n  two.cpp\n  z/one.cpp\n  a/data0.txt" in message
    message = course.test({"all.zip": "", "one.c": "int a;", "two.c": "int b;"})["message"]
    assert message.index("one.c") < message.index("all.zip")
