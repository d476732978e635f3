"""What was graded can be run again, and taken elsewhere, without the repositories."""

import shutil

import pytest
from classroom import RIGHT, SCAFFOLD, TASK, TESTS, WRONG, answer
from deadlines import DAY, DUE, collect, decide, set_policy


def test_replay_runs_afresh_with_the_task_as_it_was(room):
    room.add_task(TASK, TESTS, name="other", scaffold=SCAFFOLD)
    room.configure(tasks={"other": {"due": "2030-01-01"}})
    room.enrol(one=WRONG)
    room.grade()
    before = room.column("runs"), room.evidence()
    shutil.rmtree(room.root / "repos")
    outcome = room.run("replay", "task", "one", "--show-output")
    assert outcome.status == 0 and "stdout| 21" in outcome.output and not outcome.errors
    room.set_task([{**TESTS[0], "expect": [{"regex": "^21$"}]}])
    outcome = room.run("replay", "task", "one")
    assert outcome.status == 0 and "wrong answer" in outcome.output
    assert "as they were" in outcome.errors and (room.column("runs"), room.evidence()) == before


def test_replay_says_which_run_differs(room):
    room.enrol(one=RIGHT)
    room.list("absent", "")
    room.grade()
    room.sql("""UPDATE results SET result = replace(result, '"passed"', '"timeout"')""")
    outcome = room.run("replay", "task", "one")
    assert outcome.status == 1 and "twice: recorded timeout (10), now passed" in outcome.output
    assert "nothing to run again" in room.run("replay", "task", "absent").errors


def test_replay_has_the_same_secret_seed(room):
    tests = [{**TESTS[0], "args": ["{seed}"], "hidden": True}]
    foot = 'int main(int c, char **v) { printf("%s\\n", v[c - 1]); }\n'
    room.add_task(TASK, tests, scaffold={**SCAFFOLD, "foot.c": foot})
    room.enrol(one=answer("return n;"))
    room.grade()
    [(printed,)] = room.sql("SELECT data FROM evidence WHERE facts LIKE '%stdout.0%'")
    seed = printed.decode().split()[0]
    assert seed in room.run("replay", "task", "one", "--show-output", "--show-hidden").output
    assert seed not in room.run("replay", "task", "one", "--show-output").output


@pytest.mark.parametrize("name", ["course.tar.gz", "course.zip"])
def test_an_archive_opens_elsewhere_with_everything(room, name):
    room.enrol(one=RIGHT, two=WRONG)
    collect(room, DUE + DAY)
    set_policy(room, late={"penalty": "10%"})
    room.grade("--no-fetch")
    decide(room, "adjust", "two", "--points", "3")
    before, history = room.results(), room.run("show", "two").output
    path = room.folder / name
    assert room.run("archive", path).status == 0 and path.stat().st_mode & 0o077 == 0
    assert "exists" in room.run("archive", path).errors
    assert room.run("archive", room.root / "testcases" / name).status == 2
    shutil.rmtree(room.root)
    shutil.unpack_archive(path, room.folder / "elsewhere")
    room.root = room.folder / "elsewhere" / "course"
    assert room.results() == before and room.run("show", "two").output == history
    assert (room.root / "grades/task.csv").read_text() == room.run("export", "task").output
    room.grade("--no-fetch")
    assert room.column("score") == {"one": 9, "two": 3}
    assert room.run("replay", "task", "one").status == 0
