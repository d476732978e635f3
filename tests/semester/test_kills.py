"""`watch`, `grade` and staff's commands are killed at random moments, while students push."""

import contextlib
import os
import random
import re
import signal
import time

import pytest
from classroom import PATIENCE, RIGHT, Classroom, answer, offspring, wait_until

STUDENTS = [f"s{number}" for number in range(6)]
KEPT = {
    "evidence": "rowid, key",
    "fetches": "number, student, time, outcome, snapshot",
    "results": "number, student, result",
    "decisions": "*",
}


def records(room):
    assert room.sql("PRAGMA integrity_check") == [("ok",)]
    return {
        (table, *row) for table in KEPT for row in room.sql(f"SELECT {KEPT[table]} FROM {table}")
    }


class Chaos:
    def __init__(self, room, seed):
        self.room, self.chance = room, random.Random(seed)
        self.worth, self.newest = {}, {}  # by commit; by student
        self.logged, self.confirmed = set(), set()
        self.kills = self.calls = 0
        room.set_task(reference=RIGHT)
        room.enrol(**dict.fromkeys(STUDENTS, {"README.md": ""}))
        for student in STUDENTS:
            self.push(student)
        started = time.monotonic()
        room.grade()
        self.pace = time.monotonic() - started

    def push(self, student):
        right, serial = self.chance.random() < 0.5, len(self.worth) + 1
        files = answer(f"return n == {-serial} ? {serial} : {2 if right else 3} * n;")
        self.newest[student] = self.room.push(student, files)
        self.worth[self.newest[student]] = 10 * right

    def words(self, kind):
        if kind == "adjust":
            return ["adjust", "task", *STUDENTS, "--points", "1", "--why", str(self.calls)]
        return [kind, "task", *(["--interval", "0.1s"] if kind == "watch" else [])]

    def call_and_kill(self):
        self.calls += 1
        kind = self.chance.choice(["watch", "watch", "grade", "grade", "adjust"])
        for student in self.chance.sample(STUDENTS, 2 * (kind != "adjust")):
            self.push(student)
        longest = {"watch": 1 + self.pace, "grade": self.pace, "adjust": 0.03}[kind]
        with self.room.started(*self.words(kind)) as process:
            time.sleep(self.chance.uniform(0, longest))
            # The whole group, as when a machine goes down, or its leader alone.
            with contextlib.suppress(ProcessLookupError):
                self.chance.choice([os.killpg, os.kill])(process.pid, signal.SIGKILL)
            output, errors = process.communicate(timeout=PATIENCE)
            wait_until(lambda: not offspring(process.pid))
        assert process.returncode in (0, 3, -signal.SIGKILL), errors
        self.kills += process.returncode < 0
        self.logged |= set(re.findall(r"new commit (\w+)", output.decode()))
        if kind == "adjust" and process.returncode == 0:
            self.confirmed.add(str(self.calls))

    def check(self):
        room = self.room
        adjustments = dict(room.sql("SELECT reason, count(*) FROM decisions GROUP BY reason"))
        assert set(adjustments.values()) <= {len(STUDENTS)} and self.confirmed <= set(adjustments)
        stored = {commit[:10] for (commit,) in room.sql("SELECT commit_id FROM fetches")}
        assert self.logged <= stored
        results = room.results()
        for result in results.values():
            assert result["earned"] == self.worth[result["commit"]] + len(adjustments)
            assert result["score"] == (None if result["holds"] else result["earned"])
        return results


@pytest.mark.parametrize("seed, kills", [(1, 10), pytest.param(2, 200, marks=pytest.mark.slow)])
def test_kills_lose_and_duplicate_nothing(tmp_path, seed, kills):
    room = Classroom(tmp_path)
    chaos, kept = Chaos(room, seed), set()
    while chaos.kills < kills:
        chaos.call_and_kill()
        before, kept = kept, records(room)
        assert before <= kept
        chaos.check()
    room.run("grade", "task")
    # A push that changes the tests' points under an adjustment is the only doubt that is left.
    holds = room.column("holds").values()
    assert {hold["kind"] for listed in holds for hold in listed} <= {"adjustment"}
    assert kept <= records(room)
    assert {who: result["commit"] for who, result in chaos.check().items()} == chaos.newest
    # A job that was recorded twice would have left a gap.
    numbers = [number for number, _ in room.evidence()]
    assert numbers == list(range(1, len(numbers) + 1))
    assert not room.sql("SELECT 1 FROM results GROUP BY student, result HAVING count(*) > 1")
