"""`kit`: what it carries, what it must not, and what a self-test in it says."""

import re
import shutil
import sqlite3

import pytest
from courses import SOURCE, Course, pargrade, write_files
from kit_tasks import (
    GENERATOR,
    RIGHT,
    SOLUTION,
    STARTER,
    WRONG,
    add_plain,
    add_secretive,
    contents,
    holding,
    make_kit,
    self_test,
)
from tiny_tasks import by_test, verdicts

BUNDLED = sorted(path.name for path in (SOURCE / "scaffolds").iterdir())


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    course = add_secretive(Course(tmp_path_factory.mktemp("secretive")))
    return course, make_kit(course)


@pytest.fixture
def kit(made, tmp_path):
    return shutil.copytree(made[1], tmp_path / "kit")


def test_no_planted_secret_is_in_the_kit(made):
    course, kit = made
    files = contents(kit)
    assert len(holding(contents(course.root), "SECRET")) > 15
    with sqlite3.connect(course.root / ".pargrade" / "state.db") as state:
        (seed,) = state.execute("SELECT seed FROM tasks").fetchone()
    for secret in ("SECRET", "987654", "1975308", seed, str(course.root), "\x7fELF"):
        assert holding(files, secret) == []
    assert files["answer.c"].decode() == STARTER
    assert files["STATEMENT.md"] == b"# Twice\n"
    assert b"Hidden tests (5 of 11 points)" in files["README.md"]


def test_recorded_input_does_not_come_from_the_courses_seed(made):
    recorded = contents(made[1])["task.pargrade/testcases/task/recorded-2/n=1/files/numbers.txt"]
    assert recorded == b"%d\n" % (1234567 % 1000 + 1)


def test_a_right_answer_never_reads_as_full_marks(kit):
    write_files(kit, {"answer.c": RIGHT, "notes/deep/empty": ""})
    result = self_test(kit / "notes" / "deep")
    assert {run["label"]: run["verdict"] for run in result["runs"]} == {
        "given": "passed",
        "generated, n=1": "passed",
        "generated, n=2": "passed",
        "checked": "skipped",
        "openly-checked": "passed",
        "fast": "skipped",
        "hidden tests": "skipped",
    }
    assert (result["status"], result["score"], result["complete"]) == (3, None, False)
    points = [result[key] for key in ("earned", "skipped_points", "hidden_points", "max_score")]
    assert points == [4, 2, 5, 11]
    assert "measured against the reference" in by_test(result)["fast"]["message"]
    text = pargrade("test", "--allow-skipped", cwd=kit / "task.pargrade" / "testcases")
    assert text.status == 0
    assert "incomplete: 4 of 11 points so far" in text.output
    assert "points not tested: 5 hidden, 2 skipped" in text.output
    assert not list(kit.rglob(".pargrade"))


def test_a_wrong_answer_fails_all_that_the_kit_can_judge(kit):
    write_files(kit, {"mine.c": WRONG})
    result = self_test(kit, "mine.c", "--allow-skipped")
    assert result["status"] == 1
    assert [run["test"] for run in result["runs"] if run["verdict"] != "wrong_answer"] == [
        "checked",
        "hidden tests",
    ]


def test_an_answer_that_does_not_build_loses_the_hidden_points_too(kit):
    write_files(kit, {"answer.c": "int twice("})
    result = self_test(kit)
    assert (result["score"], result["max_score"]) == (0, 11)
    assert set(verdicts(result)) == {"compile_error"}


def test_a_kit_can_be_handed_in_as_it_is(made, kit):
    write_files(kit, {"answer.c": RIGHT})
    assert self_test(kit, "--keep", "--only", "given")["kept"]
    assert made[0].test(kit, "--only", "given")["earned"] == 1


def test_one_shape_can_be_picked(kit):
    write_files(kit, {"answer.c": RIGHT})
    result = self_test(kit, "--param", "n=2", "--ranks", "1")
    assert [run["label"] for run in result["runs"] if run["score"]] == ["generated, n=2"]
    assert (result["hidden_points"], result["skipped_points"]) == (5, 5)
    for flags in (["--ranks", "4"], ["--param", "m=2"], ["--threads", "x"]):
        refused = pargrade("test", *flags, cwd=kit)
        assert refused.status == 2 and "generated, n=1" in refused.errors


def test_a_damaged_kit_and_no_kit_say_so(kit, tmp_path):
    write_files(kit, {"task.pargrade/kit.json": "{"})
    assert "kit.json is damaged" in pargrade("test", cwd=kit).errors
    outside = pargrade("test", cwd=tmp_path)
    assert outside.status == 2 and "too few arguments" in outside.errors


@pytest.mark.parametrize("name", ["kit.zip", "kit.tar.gz"])
def test_an_archive_holds_what_the_folder_does(course, name):
    add_plain(course, scaffold={"größe.h": ""}, supplied=["größe.h"])
    folder = {f"task/{name}": data for name, data in contents(make_kit(course)).items()}
    assert contents(make_kit(course, name=name)) == folder


def test_a_new_kit_takes_back_what_is_now_hidden_and_keeps_work(course):
    test = {"name": "given", "stdin": "given.in", "expect": {"table": "given.txt"}}
    second = {"name": "SECRET", "stdin": "SECRET.in", "expect": []}
    files = {"testcases": {"SECRET.in": "1"}, "scaffold": {"SECRET.h": ""}}
    kit = make_kit(add_plain(course, [test, second], supplied=["SECRET.h"], **files))
    assert "SECRET.h" in holding(contents(kit), "SECRET")
    write_files(kit, {"answer.c": WRONG, "notes.txt": "mine"})
    self_test(kit, "--keep")
    (course.root / "scaffolds/task/SECRET.h").unlink()
    add_plain(course, [test, {**second, "hidden": True}], scaffold={"README.md": "new"})
    again = course.run("kit", "task", "-o", kit)
    assert again.status == 0 and "answer.c is somebody's own work" in again.output
    files = contents(kit)
    assert holding(files, "SECRET") == []
    assert [files[name].decode() for name in ("answer.c", "notes.txt", "STATEMENT.md")] == [
        WRONG,
        "mine",
        "new",
    ]
    write_files(kit, {"answer.c": SOLUTION})
    refused = course.run("kit", "task", "-o", kit)
    assert refused.status == 2 and "answer.c is a copy of it" in refused.errors
    assert (kit / "answer.c").read_text() == SOLUTION


def test_what_is_too_large_to_record_is_left_out_and_counted(course):
    big = {"name": "big", "points": 3, "generate": "big.sh", "expect": []}
    tests = [{"name": "small", "expect": []}, big]
    kit = make_kit(add_plain(course, tests, testcases={"big.sh": "head -c 40M /dev/zero\n"}))
    result = self_test(kit)
    assert (result["skipped_points"], result["max_score"], result["status"]) == (3, 4, 3)
    assert "more than 32 MiB" in by_test(result)["big"]["message"]


def test_a_kit_that_the_reference_fails_is_not_written(course):
    add_plain(
        course,
        scaffold={"public.c": "int two(void) { return 3; }"},
        reference={
            "answer.c": "int two(void); int twice(int n) { return two() * n; }",
            "two.c": "int two(void) { return 2; }",
        },
        library="two.c",
        kit_library="public.c",
    )
    made = course.run("kit", "task", "-o", course.folder / "kit")
    assert made.status == 1 and "wrong answer" in made.output
    assert not (course.folder / "kit").exists()


@pytest.mark.parametrize(
    "settings, target, complaint",
    [
        ({"library": "lib.c", "reference": {"lib.c": ""}}, "kit", "name them under kit_library"),
        ({"kit_library": "head.c"}, "kit", 'stands in for "library"'),
        ({"kit_checkers": "none.py"}, "kit", "none.py"),
        ({"scaffold": {"old.c": SOLUTION.replace("\n", "\r\n")}}, "kit", "old.c is a copy of it"),
        ({"tests": [{"name": "a", "hidden": True, "expect": []}]}, "kit", "no test that students"),
        ({}, "course", "holds the course itself"),
        ({}, "course/scaffolds/task/kit", "lies in the course's scaffolds/"),
        ({}, "course/scaffolds/../../course/testcases/task/given.in", "lies in the course's"),
    ],
)
def test_refusals(course, settings, target, complaint):
    refused = add_plain(course, **settings).run("kit", "task", "-o", course.folder / target)
    assert refused.status == 2 and complaint in refused.errors
    assert not (course.folder / "kit").exists()


def test_a_link_from_the_scaffold_to_a_secret_is_refused(course):
    add_plain(course, testcases={"gen.sh": GENERATOR})
    (course.root / "scaffolds/task/more").symlink_to("../../testcases/task")
    refused = course.run("kit", "task", "-o", course.folder / "kit")
    assert refused.status == 2 and "leads into testcases/" in refused.errors


def long_lines(files):
    lines = {b" ".join(line.split()) for data in files for line in data.splitlines()}
    return {line for line in lines if len(line) >= 25}


@pytest.mark.slow
@pytest.mark.parametrize("task", BUNDLED)
def test_no_secret_of_a_bundled_task_is_in_its_kit(course, task):
    kit = make_kit(course.add_bundled(task), "--emulate", task=task)
    files = contents(kit)
    tests = (SOURCE / "testcases" / task / "tests.yaml").read_text()
    programs = contents(SOURCE / "testcases" / task)
    settings = (SOURCE / "scaffolds" / task / "task.yaml").read_text()
    for name in re.findall(r"^kit_checkers: \[(.*)\]", settings, flags=re.M):
        del programs[name]
    secret = [data for name, data in programs.items() if re.search(r"\.(c|cpp|h|py|sh)$", name)]
    secret += contents(SOURCE / "reference" / task).values()
    secret += [remark.encode() for remark in re.findall(r"# .*", tests)]
    scaffold = contents(SOURCE / "scaffolds" / task)
    lines = long_lines(secret) - long_lines(scaffold.values())
    assert len(lines) > 5 and not lines & long_lines(files.values())
    hidden = [
        re.match(r"- name: (\S+)", test).group(1)
        for test in re.split(r"^(?=- name:)", tests, flags=re.M)
        if re.search(r"hidden: true|visibility: (?!visible)", test)
    ]
    own = b"".join(data for name, data in files.items() if re.search(r"\.(yaml|json)$", name))
    assert hidden and not [name for name in hidden if f"name: {name}\n".encode() in own]
    assert not [name for name in files if "generate" in name or "/wrong/" in name]
    result = self_test(kit, "--emulate")
    stated = re.search(rb"Hidden tests \((\d+) of (\d+) points", files["README.md"])
    assert result["ran"] and result["hidden_points"] == int(stated[1]) > 0
    assert (result["score"], result["max_score"]) == (None, int(stated[2]))


def test_verify_in_a_kit_points_to_test(course):
    add_plain(course, [{"name": "a", "expect": []}])
    outcome = pargrade("verify", cwd=make_kit(course))
    assert outcome.status == 2 and "`pargrade test` tests your work" in outcome.errors
