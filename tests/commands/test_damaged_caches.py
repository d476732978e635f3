"""All that is read back is checked against its digest, and damage is never a verdict."""

import contextlib
import os
import shutil
import signal

import pytest
from classroom import PATIENCE, RIGHT, TESTS, answer, offspring, wait_until
from tiny_tasks import ECHO, WHOLE_PROGRAM

AGAIN = [{**TESTS[0], "args": ["again"]}]
GENERATED = {"name": "t", "generate": "make.sh", "expect": {"table": "t.txt", "generated": True}}


def cut_short(path):
    path.write_bytes(path.read_bytes()[:200])


def change_in_place(path):
    path.write_bytes(path.read_bytes().replace(b"%d\n", b"%o\n"))


@pytest.mark.parametrize("damage", [cut_short, change_in_place])
def test_a_damaged_program_is_built_again(room, damage):
    room.enrol(one=RIGHT)
    room.grade()
    (program,) = room.state.glob("cache/*/program")
    whole = program.read_bytes()
    damage(program)
    assert program.read_bytes() != whole
    room.set_task(AGAIN)
    room.grade()
    assert room.column("score") == {"one": 10} and program.read_bytes() == whole


def test_a_damaged_program_in_the_users_cache_is_built_again(room):
    env = {"XDG_CACHE_HOME": room.folder / "cache"}
    room.test(RIGHT, env=env)
    kept = {path: path.read_bytes() for path in room.folder.glob("cache/**/cache/*/program")}
    assert kept
    for path in kept:
        cut_short(path)
    assert room.test(RIGHT, env=env)["score"] == 10
    assert kept == {path: path.read_bytes() for path in kept}


@pytest.mark.parametrize("name", ["expected/t.txt", "data.txt"])
def test_an_emptied_generated_file_is_made_again(room, name):
    script = {"make.sh": "echo 7 | tee data.txt expected/t.txt\n"}
    room.add_task(WHOLE_PROGRAM, [GENERATED], testcases=script)
    room.enrol(one={"main.c": ECHO})
    room.grade()
    (made,) = room.state.glob(f"cache/*/{name}")
    made.write_text("")
    room.grade()
    assert room.column("score") == {"one": 1} and made.read_text() == "7\n"


@pytest.mark.parametrize(
    "change",
    [
        "data = CAST(replace(CAST(data AS TEXT), '42', '41') AS BLOB)",
        "facts = replace(facts, '\"status\":0', '\"status\":1')",
    ],
    ids=["output", "facts"],
)
def test_damaged_evidence_is_observed_again(room, change):
    room.enrol(one=RIGHT)
    room.grade()
    before = room.sql("SELECT * FROM evidence")
    room.sql(f"UPDATE evidence SET {change}")
    assert room.sql("SELECT * FROM evidence") != before
    room.grade()
    assert room.column("score") == {"one": 10}


@pytest.mark.parametrize("content", [b"", b"\x7fELF", None], ids=["emptied", "other", "gone"])
def test_a_damaged_file_beside_the_answer_is_our_fault_until_it_is_fetched_again(room, content):
    files = {"answer.c": 'int twice(int n) { return n *\n#include "two.txt"\n; }', "two.txt": "2\n"}
    room.set_task(also=["two.txt"])
    room.enrol(one=files)
    room.grade()
    assert room.column("score") == {"one": 10}
    (stored,) = [path for path in room.state.glob("objects/??/*") if path.read_bytes() == b"2\n"]
    stored.unlink()
    if content is not None:
        stored.write_bytes(content)
    shutil.rmtree(room.state / "cache")
    room.grade("--no-fetch", status=3)
    assert room.column("verdict") == {"one": "internal_error"}
    room.grade()
    assert room.column("score") == {"one": 10} and stored.read_bytes() == b"2\n"


# It says by its process's name that it runs, and goes on when it gets a signal.
WAITS = answer(
    f"""int prctl(int, ...), sigprocmask(int, void *, void *), sigwait(void *, int *), got;
    unsigned long set[16] = {{1UL << {int(signal.SIGUSR1) - 1}}};
    sigprocmask({int(signal.SIG_BLOCK)}, set, 0); prctl(15, "waits"); sigwait(set, &got);
    return n;"""
)


def let_go(process):
    for pid, name in offspring(process.pid).items():
        with contextlib.suppress(ProcessLookupError):
            if name == "waits":
                os.kill(pid, signal.SIGUSR1)


@pytest.mark.parametrize(
    "source, where",
    [({"generate": "make.sh"}, ".pargrade/cache/*/*"), ({"stdin": "in.txt"}, "testcases/*/in.txt")],
    ids=["generated", "the-tasks-own"],
)
def test_no_evidence_is_kept_of_an_input_that_changed_under_the_run(room, source, where):
    room.set_task([{**TESTS[0], **source}], timeout=PATIENCE)
    room.write({"testcases/task/make.sh": "echo wait\n", "testcases/task/in.txt": "wait\n"})
    room.enrol(one=WAITS)
    with room.started("grade", "task", "--roster", room.roster) as process:
        wait_until(lambda: "waits" in offspring(process.pid).values())
        (given,) = [path for path in room.root.glob(where) if path.read_bytes() == b"wait\n"]
        given.write_text("damaged\n")
        # A fault of ours is tried a second time.
        wait_until(lambda: let_go(process) or process.poll() is not None)
        process.communicate(timeout=PATIENCE)
    assert process.returncode == 3
    assert "while it was in use" in room.column("message")["one"]
    assert room.sql("SELECT key FROM evidence WHERE facts LIKE '%\"ranks\":%'") == []
