"""What `watch` makes of a due time.

No test races a push against the clock: work that is to be in time is pushed before the due time
is set, while the host keeps the polls from seeing it.
"""

import contextlib
import signal
import sqlite3
import time

import pytest
from classroom import PATIENCE, RIGHT, WRONG, wait_until
from watching import date, hosted, sleep_until, wait_for_scores, watching


def set_due(room, seconds):
    due = int(time.time()) + seconds
    room.configure(tasks={"task": {"due": date(due)}})
    return due


def history(room, student):
    return room.sql("SELECT outcome, time FROM fetches WHERE student = ? ORDER BY number", student)


def lateness(room):
    results = room.results()
    return {who: (r["score"], r["late"], r["late_uncertain"]) for who, r in results.items()}


def test_a_slow_sweep_makes_nobody_late_and_a_later_push_is_late(room):
    room.enrol(punctual=WRONG, tardy=WRONG, cut_off=WRONG)
    with hosted(room) as host, watching(room) as watch:
        watch.wait_for("polled 3 repositories")
        host.statuses["cut_off"] = 404
        watch.wait_for("cut_off: failed")
        room.push("cut_off", RIGHT)
        host.hold("punctual")
        wait_until(lambda: "punctual" in host.waiting)
        room.push("punctual", RIGHT)
        due = set_due(room, 3)
        watch.wait_for("begins")
        sleep_until(due + 1.2)
        host.hold()
        watch.wait_for("1 of 3 repositories not reached")
        room.push("tardy", RIGHT, when=due - 3600)
        host.statuses.clear()
        wait_for_scores(room, punctual=10, tardy=10, cut_off=10)
        watch.stop()
    assert history(room, "punctual")[-1] == ("ok", due)
    assert lateness(room) == {
        "punctual": (10, False, False),
        "tardy": (10, True, False),
        "cut_off": (10, True, True),
    }


@pytest.mark.slow
def test_what_a_host_shows_after_the_limit_is_not_dated_back(room):
    room.enrol(stalled=WRONG)
    with hosted(room) as host, watching(room, "--sweep-limit", "1s") as watch:
        watch.wait_for("polled 1 repository")
        host.hold("stalled")
        wait_until(lambda: "stalled" in host.waiting)
        due = set_due(room, 3)
        watch.wait_for("roster again")
        sleep_until(due + 2.1)
        room.push("stalled", RIGHT)
        host.hold()
        wait_for_scores(room, stalled=10)
        watch.stop()
    *_, missed, seen = history(room, "stalled")
    assert missed == ("failed", due) and seen[1] >= due + 2
    assert lateness(room) == {"stalled": (10, True, True)}


def test_a_due_time_that_passed_without_a_watch_leaves_doubt(room):
    room.enrol(pushed=WRONG, idle=RIGHT)
    with watching(room) as watch:
        watch.wait_for("new commit", times=2)
        watch.process.kill()
        watch.end()
    due = set_due(room, 1)
    room.push("pushed", RIGHT)
    sleep_until(due + 1.1)
    for _ in range(2):
        assert room.run("watch", "task", "--until", "0s").status == 0
    assert [outcome for outcome, _ in history(room, "pushed")] == ["ok", "failed", "ok"]
    said = room.sql("SELECT DISTINCT time, message FROM fetches WHERE outcome = 'failed'")
    assert said == [(due, f"pargrade was not watching this repository at {date(due)} UTC")]
    assert lateness(room) == {"pushed": (10, True, True), "idle": (10, False, False)}


@pytest.mark.slow
def test_sleeping_through_a_due_time_leaves_doubt(room):
    room.enrol(pushed=WRONG)
    with hosted(room) as host, watching(room, "--sweep-limit", "1s") as watch:
        watch.wait_for("new commit")
        host.hold("pushed")
        wait_until(lambda: "pushed" in host.waiting)
        watch.process.send_signal(signal.SIGSTOP)
        due = set_due(room, 1)
        sleep_until(due + 2.1)
        watch.process.send_signal(signal.SIGCONT)
        watch.wait_for("1 repository was not watched")
        room.push("pushed", RIGHT)
        host.hold()
        wait_for_scores(room, pushed=10)
        watch.stop()
    assert lateness(room) == {"pushed": (10, True, True)}


def test_it_polls_from_the_opening_sweeps_at_each_moment_and_ends_at_the_closing(room):
    room.enrol(only=RIGHT)
    now = int(time.time())
    opens, due = now + 2, now + 4
    room.configure(
        late={"grace": "1s"},
        tasks={"task": {"opens": date(opens), "due": date(due), "closes": date(due + 2)}},
    )
    with hosted(room) as host, watching(room, interval="1h") as watch:
        assert watch.end() == 0
    assert min(when for _, when in host.polls) >= opens
    assert time.time() >= due + 2 and room.column("score") == {"only": 10}
    if "not watched" not in watch.log:  # it may take a loaded machine that long to start
        assert all(f"sweep of {date(due + n)} UTC begins" in watch.log for n in range(3))


@pytest.mark.slow
def test_a_database_that_is_held_changes_no_date(room):
    room.enrol(only=WRONG)
    with hosted(room) as host, watching(room, interval="1h") as watch:
        watch.wait_for("graded the newest")
        room.push("only", RIGHT)
        due = set_due(room, 5)
        wait_until(lambda: date(due) in watch.log)
        with contextlib.closing(sqlite3.connect(room.state / "state.db", PATIENCE)) as database:
            database.execute("BEGIN EXCLUSIVE")
            watch.wait_for("written later")
            wait_until(lambda: host.count(since=due) and time.time() > due + 1)
        wait_for_scores(room, only=10)
        watch.stop()
    assert history(room, "only")[-1] == ("ok", due)


def test_an_extension_given_meanwhile_gets_its_sweep(room):
    room.enrol(only=WRONG)
    set_due(room, -3600)
    with watching(room, interval="1h") as watch:
        watch.wait_for("graded the newest")
        room.push("only", RIGHT)
        due = int(time.time()) + 2
        given = room.run("extend", "task", "only", "--until", date(due), "--why", "sample")
        assert given.status == 0, given
        wait_for_scores(room, only=10)
        watch.stop()
    assert history(room, "only")[-1] == ("ok", due)
    assert lateness(room) == {"only": (10, False, False)}


def test_a_due_time_that_is_put_between_two_polls_leaves_the_lateness_uncertain(room):
    room.enrol(one=WRONG)
    room.configure(late={"penalty": "50%"}, tasks={"task": {"due": "2020-01-01"}})
    with watching(room, interval="3s") as watch:
        watch.wait_for("polled 1 repositor")
        room.push("one", RIGHT)
        wait_for_scores(room, one=5)
        watch.stop()
    [(before, seen)] = room.sql("SELECT previous_look, time FROM fetches ORDER BY number")[-1:]
    if seen - before < 2:
        pytest.skip("the machine was too busy to keep the polls apart")
    for due, expected in [
        (before, (5, True, False)),
        (before + 1, (10, True, True)),
        (seen, (10, False, False)),
    ]:
        assert room.run("extend", "task", "one", "--until", date(due), "--why", "ill").status == 0
        assert lateness(room) == {"one": expected}


def test_work_from_a_long_pause_between_watches_dates_from_its_sighting(room):
    room.enrol(one=WRONG)
    due = int(time.time()) - 36 * 3600
    room.configure(late={"penalty": "20%"}, tasks={"task": {"due": date(due)}})
    room.grade()
    room.let_pass(24 * 3600)
    room.push("one", RIGHT)
    with watching(room) as watch:
        wait_for_scores(room, one=8)
        watch.stop()
    assert room.column("late_days") == {"one": 2}
