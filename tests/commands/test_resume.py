"""`grade` is stopped at any moment, or shares the course with other calls."""

import os
import random
import signal
import time

import pytest
from classroom import ENDLESS, PATIENCE, RIGHT, answer, offspring, processes, wait_until
from git_servers import hanging_server

STOPS = [signal.SIGKILL, signal.SIGINT, signal.SIGTERM, signal.SIGHUP]


def enrol_distinct(room, count):
    room.enrol(**{f"s{n}": answer(f"return {n + 41} + 0 * n;") for n in range(count)})
    return {f"s{n}": 10 if n == 1 else 0 for n in range(count)}


def heed_signals():
    for number in STOPS[1:]:
        signal.signal(number, signal.SIG_DFL)


def stop(process, number):
    """Signals the foreground group, as a terminal does, and waits until all of it is gone."""
    family = offspring(process.pid)
    os.killpg(process.pid, number)
    process.wait(PATIENCE)
    wait_until(lambda: not offspring(process.pid) and not family.keys() & processes().keys())


def records(room):
    if not (room.state / "objects").exists():
        return set()
    assert room.sql("PRAGMA integrity_check") == [("ok",)]
    return {*room.evidence(), *room.sql("SELECT * FROM fetches")}


@pytest.mark.parametrize("seed", [1, *(pytest.param(n, marks=pytest.mark.slow) for n in (2, 3, 4))])
def test_stops_at_random_moments_lose_nothing(room, seed):
    scores = enrol_distinct(room, 12)
    chance, kept, stopped = random.Random(seed), set(), 0
    words = ["grade", "task", "--roster", room.roster]
    for number in range(16):
        with room.started(*words, preexec_fn=heed_signals) as process:
            time.sleep(chance.uniform(0, 0.03 * (number + 1)))
            stop(process, STOPS[number % 2])
            assert process.returncode in (0, -STOPS[number % 2]), process.stderr.read()
            stopped += process.returncode != 0
        before, kept = kept, records(room)
        assert before <= kept
        if kept:
            assert all(score in (None, scores[k]) for k, score in room.column("score").items())
    room.grade("--roster", room.roster)
    assert stopped and kept <= records(room)
    assert room.column("score") == scores
    assert [number for number, _ in room.evidence()] == list(range(1, 2 * len(scores) + 1))


def wait_for_the_program(process):
    wait_until(lambda: "program" in offspring(process.pid).values())


@pytest.mark.parametrize("number", STOPS, ids=lambda number: number.name)
def test_a_stop_during_a_run_leaves_no_process_and_no_verdict(room, number):
    room.set_task(timeout="1h")
    room.enrol(one=ENDLESS)
    with room.started("grade", "task", "--roster", room.roster, preexec_fn=heed_signals) as process:
        wait_for_the_program(process)
        stop(process, number)
        assert process.returncode == -number
        if number != signal.SIGKILL:
            assert b"interrupted" in process.stderr.read()
            assert not list(room.state.glob("tmp/*"))
    assert room.column("score") == {"one": None} and room.runs() == []


def test_a_stop_during_a_fetch_keeps_the_other_fetches(room):
    room.enrol(fine=RIGHT)
    room.configure(git={"timeout": "1h"})
    with hanging_server() as server:
        room.list("slow", server.url("x"))
        with room.started("grade", "task", "--roster", room.roster) as process:
            wait_until(lambda: (room.state / "objects").exists() and records(room))
            stop(process, signal.SIGKILL)
    room.grade("--no-fetch", status=3)
    assert room.column("score") == {"fine": 10, "slow": None}


def test_what_a_killed_call_left_behind_is_removed(room):
    room.enrol(one=RIGHT)
    room.grade()
    left = room.state / "tmp" / "left"
    left.mkdir()
    (left / "lock").touch()
    os.utime(left, (0, 0))
    room.grade()
    assert not list(room.state.glob("tmp/*"))


def test_two_grades_at_once_share_the_work(room):
    scores = enrol_distinct(room, 4)
    words = ["grade", "task", "--roster", room.roster]
    with room.started(*words) as one, room.started(*words) as two:
        assert one.communicate(timeout=PATIENCE)[0] == two.communicate(timeout=PATIENCE)[0]
        assert (one.returncode, two.returncode) == (0, 0)
    assert room.column("score") == scores
    assert [number for number, _ in room.evidence()] == list(range(1, 9))


def test_other_calls_during_a_grade(room):
    room.set_task(timeout="1h")
    room.enrol(one=RIGHT, two=RIGHT)
    room.grade()
    room.push("two", ENDLESS)
    with room.started("grade", "task") as first:
        wait_for_the_program(first)
        assert room.test(RIGHT)["score"] == 10
        export = room.run("export", "task")
        assert export.status == 3 and "1 x outdated" in export.errors
        assert room.column("outdated") == {"one": False, "two": True}
        room.push("two", RIGHT)
        with room.started("grade", "task") as second:
            assert b"waiting for it to end" in second.stderr.readline()
            stop(first, signal.SIGKILL)
            assert second.wait(PATIENCE) == 0
    assert room.column("score") == {"one": 10, "two": 10}
    assert room.run("export", "task").status == 0


def test_a_worker_that_is_killed_gives_no_zero(room):
    room.set_task(timeout="1h")
    room.enrol(one=ENDLESS)
    with room.started("grade", "task", "--roster", room.roster) as process:
        wait_for_the_program(process)
        (worker,) = [pid for pid, (parent, *_) in processes().items() if parent == process.pid]
        os.kill(worker, signal.SIGKILL)
        assert process.wait(PATIENCE) == 3
        wait_until(lambda: not offspring(process.pid))
    assert room.column("score") == {"one": None} and room.runs() == []
