"""No hand-in that has a receipt is lost, doubled or redated, whatever befalls the server."""

import contextlib
import http.client
import itertools
import os
import random
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest
from classroom import RIGHT, answer, offspring, processes, wait_until
from courses import environment
from deadlines import DAY, DUE, HOUR, iso, set_policy
from disks import small_disk
from serving import enrol, multipart, reply_on, serving

KILLS = int(os.environ.get("PARGRADE_TEST_KILLS", 9))
STUDENTS = [f"s{number}" for number in range(4)]


class Sender:
    """A student who sends each hand-in again, under the same key, until it has a receipt."""

    def __init__(self, student, client):
        self.student, self.client, self.receipts = student, client, []

    def send_until(self, ending):
        for serial in itertools.takewhile(lambda _: not ending.is_set(), itertools.count()):
            files = answer(f"return {2 + serial % 2} * n; /* {self.student} {serial // 4} */")
            while not (receipt := self.try_to_send(files, serial)):
                time.sleep(0.05)
            self.receipts.append(receipt)
            time.sleep(0.2)

    def try_to_send(self, files, serial):
        with contextlib.suppress(OSError, http.client.HTTPException):
            reply = self.client.send(files, headers={"Idempotency-Key": serial})
            assert reply.status in (201, 429), reply
            return reply.status == 201 and reply.json

    def check(self, room):
        stored = room.sql(
            "SELECT id FROM submissions WHERE student = ? ORDER BY number", self.student
        )
        assert stored == [(receipt["id"],) for receipt in self.receipts]
        for serial, receipt in enumerate(self.receipts):
            result = self.client.result(receipt["id"])
            assert result["score"] == (0 if serial % 2 else 10), result
            assert self.client.submission(receipt["id"])["received"] == receipt["received"]
        history = (
            "SELECT time FROM fetches WHERE student = ? AND location = 'server' ORDER BY number"
        )
        times = [iso(time) for time, in room.sql(history, self.student)]
        assert times == [receipt["received"] for receipt in self.receipts]


def kill_supervisor(server):
    family = set(offspring(server.process.pid))
    server.process.kill()
    server.process.wait()
    wait_until(lambda: not family & set(processes()))


def test_kills_at_random_lose_nothing(room):
    chance, ending = random.Random(int(os.environ.get("PARGRADE_TEST_SEED", 1))), Event()
    victims = ["web", "grade", "supervisor"] * (KILLS // 3 + 1)
    # Without it, a moment at which all are wrong would hold every score.
    room.write({"reference/task/answer.c": answer("return 2 * n;")["answer.c"]})
    enrol(room, *STUDENTS)
    with contextlib.ExitStack() as servers, ThreadPoolExecutor(len(STUDENTS)) as pool:
        server = servers.enter_context(serving(room))
        senders = [Sender(student, server.client(student)) for student in STUDENTS]
        sending = [pool.submit(sender.send_until, ending) for sender in senders]
        try:
            for victim in chance.sample(victims, KILLS):
                time.sleep(chance.uniform(0, 0.5))
                if victim == "supervisor":
                    kill_supervisor(server)
                    server = servers.enter_context(serving(room))
                    for sender in senders:
                        sender.client.url = server.url
                    continue
                pid = server.child(victim)
                os.kill(pid, signal.SIGKILL)
                wait_until(lambda: pid not in processes())
        finally:
            ending.set()
        for sender, done in zip(senders, sending):
            done.result()
            sender.check(room)
        assert room.sql("PRAGMA integrity_check") == [("ok",)]
        last = {each.student: 10 * (len(each.receipts) % 2) for each in senders}
        wait_until(lambda: room.column("score") == last)
        print(f"{KILLS} kills, {sum(len(each.receipts) for each in senders)} hand-ins")


def test_a_crash_of_a_child_fails_the_test_though_the_site_goes_on(room):
    enrol(room, "one")
    with pytest.raises(AssertionError, match="Sanitizer|signal 11"), serving(room) as server:
        os.kill(server.child("web"), signal.SIGSEGV)
        wait_until(lambda: "ABORTING" in server.log or "signal 11" in server.log)


def test_a_hand_in_gets_its_receipt_while_the_server_stops(room):
    enrol(room, "one")
    with serving(room) as server:
        one = server.client("one")
        with room.locked("IMMEDIATE"):
            link = one.begin("POST", "/api/v1/tasks/task/submissions", *multipart(RIGHT))
            assert one.get("/").status == 200
            server.process.terminate()
            time.sleep(0.3)
        assert reply_on(link).status == 201


@contextlib.contextmanager
def full(room, free=0):
    script = f'cat /dev/zero > "$0/filler"; truncate -s -{free}K "$0/filler"'
    subprocess.run([*room.through, "sh", "-c", script, room.state], capture_output=True)
    yield
    subprocess.run([*room.through, "rm", room.state / "filler"], check=True)


def test_a_full_disk_refuses_hand_ins_and_loses_none(room):
    amounts = range(0, 240, 20)
    enrol(room, *(f"s{free}" for free in amounts))
    with small_disk(room.state) as room.through, serving(room) as server:
        receipts = {}
        for free in amounts:
            client = server.client(f"s{free}")
            with full(room, free):
                reply = client.send(answer(f"return 2 * n + 0 * {free};"))
                assert reply.status in (201, 503) and client.get("/").status == 200
                if reply.status == 201:
                    receipts[f"s{free}"] = client, reply.json
                    # The grading process meets the full disk too.
                    time.sleep(0.2)
        assert 0 < len(receipts) < len(amounts)
        for client, receipt in receipts.values():
            assert client.result(receipt["id"])["score"] == 10
        scores = {f"s{free}": 10 * (f"s{free}" in receipts) for free in amounts}
        wait_until(lambda: room.column("score") == scores)
        for student, (_, receipt) in receipts.items():
            assert room.column("handed_in")[student] == receipt["received"]


def test_a_full_disk_across_the_due_time_is_an_outage(room, clock):
    set_policy(room, late={"penalty": "20%"})
    enrol(room, "one")
    with small_disk(room.state) as room.through, serving(room) as server:
        one = server.client("one")
        wait_until(lambda: room.column("score") == {"one": 0})
        assert one.get("/health").json == {"ok": True}
        with full(room):
            health = one.get("/health")
            assert (health.status, health.json) == (503, {"ok": False})
            refusal = one.send(RIGHT)
            assert refusal.status == 503 and refusal.headers["Retry-After"]
            clock.set(DUE + HOUR)
        assert one.grade(RIGHT)["score"] is None
        assert [hold["kind"] for hold in room.column("holds")["one"]] == ["lateness"]
        wait_until(lambda: one.get("/health").status == 200)


def test_a_large_upload_that_finds_no_room_is_our_fault(room):
    enrol(room, "one")
    with small_disk(room.folder / "tmp") as room.through:
        with serving(room, env=environment(TMPDIR=room.folder / "tmp")) as server:
            one = server.client("one")
            assert one.send({**RIGHT, "ballast": b"x" * 3_000_000}).status == 503
            assert "No space left" in server.log and not room.sql("SELECT * FROM submissions")
            assert one.grade(RIGHT)["score"] == 10


def test_a_web_process_that_is_dead_across_the_closing_time_is_told_to_staff(room, clock):
    set_policy(room, task={"closes": iso(DUE + DAY)})
    enrol(room, "one")
    with serving(room) as server:
        one, staff = server.client("one"), server.client("head", "instructor")
        assert "across the closing time" not in staff.get("/staff").text
        web = server.child("web")
        os.kill(web, signal.SIGSTOP)
        clock.set(DUE + 2 * DAY)
        os.kill(web, signal.SIGKILL)
        assert one.send(RIGHT).status == 403
        assert "across the closing time" in staff.get("/staff").text
