"""What `watch` makes of a due time. The time of day moves only when a test moves it."""

import contextlib
import signal
import sqlite3

from classroom import PATIENCE, RIGHT, WRONG, wait_until
from deadlines import DAY, DUE, HOUR, decide, set_policy
from watching import date, hosted, wait_for_scores, watching


def history(room, student):
    return room.sql("SELECT outcome, time FROM fetches WHERE student = ? ORDER BY number", student)


def lateness(room):
    results = room.results()
    return {who: (r["score"], r["late"], r["late_uncertain"]) for who, r in results.items()}


def test_a_slow_sweep_makes_nobody_late_and_a_later_push_is_late(room, clock):
    set_policy(room)
    room.enrol(punctual=WRONG, tardy=WRONG, cut_off=WRONG)
    with hosted(room) as host, watching(room) as watch:
        watch.wait_for("polled 3 repositories")
        host.statuses["cut_off"] = 404
        watch.wait_for("cut_off: failed")
        room.push("cut_off", RIGHT)
        host.hold("punctual")
        wait_until(lambda: "punctual" in host.waiting)
        room.push("punctual", RIGHT)
        watch.reach(clock, DUE)
        clock.set(DUE + 1)
        host.hold()
        watch.wait_for("1 of 3 repositories not reached")
        room.push("tardy", RIGHT, when=DUE - HOUR)
        host.statuses.clear()
        wait_for_scores(room, punctual=10, tardy=10, cut_off=10)
        watch.stop()
    assert history(room, "punctual")[-1] == ("ok", DUE)
    assert lateness(room) == {
        "punctual": (10, False, False),
        "tardy": (10, True, False),
        "cut_off": (10, True, True),
    }


def test_what_a_host_shows_after_the_limit_is_not_dated_back(room, clock):
    set_policy(room)
    room.enrol(stalled=WRONG)
    with hosted(room, clock) as host, watching(room, "--sweep-limit", "1s") as watch:
        watch.wait_for("polled 1 repository")
        host.hold("stalled")
        wait_until(lambda: "stalled" in host.waiting)
        watch.reach(clock, DUE)
        wait_until(lambda: ("stalled", DUE) in host.polls)
        clock.set(DUE + 2)
        room.push("stalled", RIGHT)
        host.hold()
        wait_for_scores(room, stalled=10)
        watch.stop()
    assert history(room, "stalled")[-2:] == [("failed", DUE), ("ok", DUE + 2)]
    assert lateness(room) == {"stalled": (10, True, True)}


def test_a_due_time_that_passed_without_a_watch_leaves_doubt(room, clock):
    room.enrol(pushed=WRONG, idle=RIGHT)
    with watching(room) as watch:
        watch.wait_for("new commit", times=2)
        watch.process.kill()
        watch.end()
    set_policy(room)
    room.push("pushed", RIGHT)
    clock.set(DUE + 1)
    for _ in range(2):
        assert room.run("watch", "task", "--until", "0s").status == 0
    assert [outcome for outcome, _ in history(room, "pushed")] == ["ok", "failed", "ok"]
    said = room.sql("SELECT DISTINCT time, message FROM fetches WHERE outcome = 'failed'")
    assert said == [(DUE, f"pargrade was not watching this repository at {date(DUE)} UTC")]
    assert lateness(room) == {"pushed": (10, True, True), "idle": (10, False, False)}


def test_sleeping_through_a_due_time_leaves_doubt(room, clock):
    set_policy(room)
    room.enrol(pushed=WRONG)
    with hosted(room) as host, watching(room, "--sweep-limit", "1s") as watch:
        watch.wait_for("new commit")
        host.hold("pushed")
        wait_until(lambda: "pushed" in host.waiting)
        watch.process.send_signal(signal.SIGSTOP)
        clock.set(DUE + 2)
        watch.process.send_signal(signal.SIGCONT)
        watch.wait_for("1 repository was not watched")
        room.push("pushed", RIGHT)
        host.hold()
        wait_for_scores(room, pushed=10)
        watch.stop()
    assert lateness(room) == {"pushed": (10, True, True)}


def test_it_polls_from_the_opening_sweeps_at_each_moment_and_ends_at_the_closing(room, clock):
    opens, moments = DUE - 2, [DUE, DUE + 1, DUE + 2]
    set_policy(room, task={"opens": date(opens), "closes": date(DUE + 2)}, late={"grace": "1s"})
    room.enrol(only=RIGHT)
    pages = room.folder / "pages"
    with hosted(room, clock) as host, watching(room, "--report", pages, interval="1h") as watch:
        # By the end of its first round it has had its chance to poll too early.
        wait_until((pages / "index.html").exists)
        clock.set(opens)
        watch.wait_for("new commit")
        for moment in moments:
            watch.reach(clock, moment)
            watch.wait_for(f"the sweep of {date(moment)} UTC is over")
        assert watch.end() == 0
    assert [when for _, when in host.polls] == [opens, *moments]
    assert history(room, "only") == [("ok", opens)] and room.column("score") == {"only": 10}


def test_a_database_that_is_held_changes_no_date(room, clock):
    set_policy(room)
    room.enrol(only=WRONG)
    with hosted(room), watching(room, interval="1h") as watch:
        watch.wait_for("graded the newest")
        room.push("only", RIGHT)
        with contextlib.closing(sqlite3.connect(room.state / "state.db", PATIENCE)) as database:
            database.execute("BEGIN EXCLUSIVE")
            watch.reach(clock, DUE)
            watch.wait_for("is over")
            watch.wait_for("written later")
            clock.set(DUE + 2)
        wait_for_scores(room, only=10)
        watch.stop()
    assert history(room, "only")[-1] == ("ok", DUE)


def test_an_extension_given_meanwhile_gets_its_sweep(room, clock):
    set_policy(room, DUE - HOUR)
    room.enrol(only=WRONG)
    with watching(room, interval="1h") as watch:
        watch.wait_for("graded the newest")
        room.push("only", RIGHT)
        decide(room, "extend", "only", "--until", date(DUE))
        watch.reach(clock, DUE)
        wait_for_scores(room, only=10)
        watch.stop()
    assert history(room, "only")[-1] == ("ok", DUE)
    assert lateness(room) == {"only": (10, False, False)}


def test_a_due_time_that_is_put_between_two_polls_leaves_the_lateness_uncertain(room, clock):
    set_policy(room, DUE - DAY, late={"penalty": "50%"})
    room.enrol(one=WRONG)
    before, seen = clock.now, clock.now + 2
    with hosted(room) as host, watching(room) as watch:
        watch.wait_for("polled 1 repository")
        serve = host.serve

        def push_after_this_poll(*request):
            reply, host.serve = serve(*request), serve
            room.push("one", RIGHT)
            clock.set(seen)
            return reply

        host.serve = push_after_this_poll
        wait_for_scores(room, one=5)
        watch.stop()
    assert history(room, "one")[-1] == ("ok", seen)
    for due, expected in [
        (before, (5, True, False)),
        (before + 1, (None, True, True)),
        (seen, (10, False, False)),
    ]:
        decide(room, "extend", "one", "--until", date(due))
        assert lateness(room) == {"one": expected}


def test_a_pause_between_watches_holds_nothing_if_the_price_is_the_same(room, clock):
    set_policy(room, late={"penalty": "20%"})
    room.enrol(one=WRONG)
    clock.set(DUE + 12 * HOUR)
    room.grade()
    clock.set(DUE + 36 * HOUR)
    room.push("one", RIGHT)
    with watching(room) as watch:
        wait_for_scores(room, one=8)
        watch.stop()
    assert room.column("late_days") == {"one": 1}
