"""The order in which the server's queue gives results. A trigger in the store records it."""

import contextlib
import itertools
import os
import signal

from classroom import ENDLESS, TESTS, answer, offspring, wait_until
from serving import enrol, serving

HIDDEN = {"name": "secret", "hidden": True, "args": ["x"], "expect": [{"regex": "^42$"}]}
serials = itertools.count(1)


def fresh():
    """A right answer whose program has not run before."""
    return answer(f"return n < 0 ? {next(serials)} : 2 * n;")


@contextlib.contextmanager
def all_at_once(server):
    """What is sent in the block is in the queue before any of it is graded."""
    room = server.room
    wait_until(lambda: None not in room.column("score").values())
    server.pause_grading()
    room.sql("CREATE TABLE steps (id, step, UNIQUE (id, step))")
    for step, condition in (("visible", "new.has_visible"), ("done", "new.state = 2")):
        room.sql(
            f"CREATE TRIGGER note_{step} AFTER UPDATE ON submissions WHEN {condition} "
            f"BEGIN INSERT OR IGNORE INTO steps VALUES (new.id, '{step}'); END"
        )
    yield
    os.kill(server.child("grade"), signal.SIGCONT)


def steps(room):
    wait_until(lambda: not room.sql("SELECT 1 FROM submissions WHERE state < 2"))
    return room.sql("SELECT id, step FROM steps ORDER BY rowid")


def test_many_hand_ins_delay_nobody_else_and_the_newest_goes_first(room):
    enrol(room, "eager", "other")
    with serving(room, "-j", "1") as server:
        eager, other = server.client("eager"), server.client("other")
        with all_at_once(server):
            many = [eager.submit(fresh()) for _ in range(6)]
            last = other.submit(fresh())
            assert other.submission(last)["place"] == 2
        done = [receipt for receipt, step in steps(room) if step == "done"]
    assert done == [many[-1], last, *reversed(many[:-1])]


def test_everyones_visible_runs_come_before_anyones_hidden_ones(room):
    room.set_task([*TESTS, HIDDEN])
    enrol(room, *"abc")
    with serving(room, "-j", "1") as server:
        clients = [server.client(who) for who in "abc"]
        with all_at_once(server):
            receipts = [client.submit(fresh()) for client in clients]
        order = steps(room)
    assert order == [(receipt, step) for step in ("visible", "done") for receipt in receipts]


def test_endless_loops_leave_room_for_others(room):
    room.set_task(timeout="1h")
    enrol(room, "loops", "too", "other")
    with serving(room, "-j", "1") as server:
        stuck = [(each, each.submit(ENDLESS)) for each in map(server.client, ["loops"] * 3)]
        too = server.client("too")
        stuck.append((too, too.submit(answer("for (;;) usleep(20000); return n;"))))
        wait_until(lambda: "program" in offspring(server.process.pid).values())
        other = server.client("other")
        assert [other.grade(fresh())["score"] for _ in range(2)] == [10, 10]
        assert "done" not in [client.submission(receipt)["state"] for client, receipt in stuck]
        # Their own next try does not wait for the loops either.
        assert stuck[0][0].grade(fresh())["score"] == 10
