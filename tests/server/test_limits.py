"""Large, slow and many requests."""

import os
import re
import resource
import select
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from classroom import RIGHT, wait_until
from courses import PARGRADE, environment
from deadlines import iso
from serving import Client, enrol, multipart, reply_on, serving

KIB, MIB = 1024, 1024 * 1024
SUBMIT = "/api/v1/tasks/task/submissions"


@pytest.fixture(autouse=True)
def many_files():
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))


def whole_class(room, server):
    invited = room.run("invite", "--all", "--json").json
    return [Client(server.url, {"Authorization": f"Bearer {each['token']}"}) for each in invited]


def begin_upload(client, size, sent=0):
    """The connection, and what is still to be sent of a hand-in with that much ballast."""
    body, kind = multipart({**RIGHT, "ballast": b"x" * size})
    link = client.begin("POST", SUBMIT, body[:sent], {**kind, "Content-Length": len(body)})
    return link, body[sent:]


def has_spoken(link):
    poll = select.poll()
    poll.register(link.sock, select.POLLIN)
    return bool(poll.poll(0))


def open_socket(client):
    link = client.connect()
    link.connect()
    return link


def check_memory(server):
    """Of the web process at its peak. ASan keeps what has been freed, so it would tell nothing."""
    folder = Path(f"/proc/{server.child('web')}")
    if b"__asan_init" in PARGRADE.read_bytes():
        server.stop()
        server.check_log()
        pytest.skip("memory is not measured under ASan")
    peak = int(re.search(r"VmHWM:\s*(\d+) kB", (folder / "status").read_text())[1])
    print(f"the web process took {peak // KIB} MiB")
    assert peak * KIB < 100e6


def test_what_is_too_large_is_refused_whether_or_not_the_sender_waits(room):
    enrol(room, "one")
    with serving(room) as server:
        one = server.client("one")
        for client, status in [(one, 413), (server.nobody, 401)]:
            assert reply_on(begin_upload(client, 11 * MIB)[0]).status == status
            assert client.send({"answer.c": b"x" * 30 * MIB}).status == status
        body, kind = multipart({"answer.c": b"x" * 11 * MIB})
        chunked = one.request("POST", SUBMIT, iter([body]), kind)
        assert chunked.status == 413 and "10 MiB" in chunked.json["error"]
        assert server.nobody.post("/sign-in/x", ballast="x" * 17 * KIB).status == 413
        assert one.get("/", Ballast="x" * 25 * KIB).status == 431
        assert one.get("/" + "x" * 25 * KIB).status == 414
        assert one.get("/", Cookie="other=" + "x" * 8 * KIB).status == 200
        assert one.send(RIGHT, **{f"f{number}": "" for number in range(1000)}).status == 400
        assert not room.sql("SELECT * FROM submissions")


def test_files_arrive_byte_for_byte_and_a_cut_form_not_at_all(room):
    files = {
        "empty": b"",
        "dashes": b"\r\n--\r\n\r\n--x--\r\n\r",
        "größe 1.c": bytes(range(256)) * 38 * KIB,
        **{f"edge/{size}": b"\r\n--" * 480 + b"-" * size for size in range(150)},
    }
    enrol(room, "one")
    with serving(room) as server:
        one, grader = server.client("one"), server.pause_grading()
        body, kind = multipart(RIGHT)
        for cut in range(5, len(body), 5):
            assert one.request("POST", SUBMIT, body[:-cut], kind).status == 400
        one.submit(files)
        assert dict(room.sql("SELECT name, content FROM sent_files")) == files
        text = "".join(f"{'x' * (size % 7)}ü% +&=\n" for size in range(20_000))
        assert one.post(SUBMIT, **{"source:typed.c": text}).status == 201
        assert room.sql("SELECT content FROM sent_files WHERE name = 'typed.c'") == [
            (text.encode(),)
        ]
        os.kill(grader, signal.SIGKILL)


def test_a_hand_in_is_dated_by_its_last_byte_and_not_by_its_storing(room, clock):
    enrol(room, "one")
    with serving(room) as server:
        one = server.client("one")
        for size in (0, MIB):
            link, rest = begin_upload(one, size, sent=100)
            clock.set(clock.now + 60)
            with room.locked("IMMEDIATE" if size else "EXCLUSIVE"):
                link.send(rest)
                wait_until(lambda: has_been_read(link))
                # The thread that read those bytes has gone on to other work.
                assert one.get("/nowhere").status == 404
                arrived = clock.now
                clock.set(arrived + 60)
            assert reply_on(link).json["received"] == iso(arrived)


def has_been_read(link):
    """Whether neither end of the connection has bytes in a queue."""
    port = f":{link.sock.getsockname()[1]:04X}"
    rows = map(str.split, Path("/proc/net/tcp").read_text().splitlines())
    return all(row[4] == "00000000:00000000" for row in rows if port in row[1] + row[2])


def test_pages_are_served_while_hand_ins_wait_for_the_database(room):
    enrol(room, *(f"s{number}" for number in range(20)))
    with serving(room) as server:
        clients = whole_class(room, server)
        with room.locked("IMMEDIATE"):
            links = [begin_upload(client, 0, sent=MIB)[0] for client in clients]
            assert [client.get("/").status for client in clients] == [200] * 20
            assert not any(map(has_spoken, links))
        assert [reply_on(link).status for link in links] == [201] * 20


def test_one_persons_flood_is_refused_and_goes_behind_the_others(room):
    enrol(room, "greedy", "other")
    with serving(room) as server:
        greedy, other = server.client("greedy"), server.client("other")
        with room.locked("IMMEDIATE"):
            flood = [begin_upload(greedy, 0, sent=MIB)[0] for _ in range(510)]
            wait_until(lambda: sum(map(has_spoken, flood)) == 10)
            link = begin_upload(other, 0, sent=MIB)[0]
            assert other.get("/").status == 200
        receipt = reply_on(link).json["id"]
        replies = list(map(reply_on, flood))
        assert all(reply.status == 201 or reply.headers["Retry-After"] for reply in replies)
        assert sum("500 requests" in reply.text for reply in replies) == 10
        assert room.sql("SELECT number FROM submissions WHERE id = ?", receipt)[0][0] < 10
        assert greedy.get("/").status == 200


def test_large_uploads_are_limited_for_each_person_and_cost_little_memory(room):
    enrol(room, "greedy", "other")
    with serving(room) as server:
        greedy, other = server.client("greedy"), server.client("other")
        uploads = [begin_upload(greedy, 9 * MIB, sent=9 * MIB) for _ in range(20)]
        wait_until(lambda: all(has_been_read(link) for link, _ in uploads))
        assert "20 large uploads" in greedy.send({**RIGHT, "ballast": b"x" * MIB}).json["error"]
        assert greedy.send(RIGHT).status == other.send({**RIGHT, "x": b"x" * MIB}).status == 201
        for link, rest in uploads[:4]:
            link.send(rest)
        assert [reply_on(link).status for link, _ in uploads[:4]] == [201] * 4
        assert greedy.send({**RIGHT, "ballast": b"x" * MIB}).status == 201
        check_memory(server)


def test_a_class_of_five_hundred_reads_and_listens_from_one_address(room):
    enrol(room, *(f"s{number}" for number in range(500)))
    with serving(room) as server:
        clients, grader = whole_class(room, server), server.pause_grading()
        pages = [client.begin("GET", "/") for client in clients]
        uploads = [begin_upload(client, 0, sent=MIB)[0] for client in clients[:50]]
        assert [reply_on(link).status for link in pages] == [200] * 500
        receipts = [reply_on(link).json["id"] for link in uploads]
        with ThreadPoolExecutor(20) as pool:
            streams = list(pool.map(Client.listen, clients[:50] * 10, receipts * 10))
        assert all(b"queued" in stream.readline() for stream in streams)
        os.kill(grader, signal.SIGCONT)
        assert all(b"done" in stream.read() for stream in streams)
        check_memory(server)


def test_streams_are_limited_for_each_person_and_those_who_left_are_noticed(room):
    enrol(room, "one")
    with serving(room) as server:
        one, grader = server.client("one"), server.pause_grading()
        receipt = one.submit(RIGHT)
        streams = [one.listen(receipt) for _ in range(51)]
        assert [stream.status for stream in streams] == [200] * 50 + [429]
        assert streams[-1].headers.get_all("Content-Type") == ["application/json"]
        assert one.send(RIGHT).status == 201
        streams.clear()
        wait_until(lambda: one.listen(receipt).status == 200)
        os.kill(grader, signal.SIGKILL)


def test_idle_connections_make_room_for_those_who_have_work(room):
    enrol(room, "one")
    with serving(room) as server:
        one = server.client("one")
        upload, rest = begin_upload(one, MIB, sent=MIB)
        wait_until(lambda: has_been_read(upload))
        idle = [open_socket(one) for _ in range(1100)]
        assert one.send(RIGHT).status == 201
        assert all(map(has_spoken, idle[:100])) and not any(map(has_spoken, idle[-900:]))
        upload.send(rest)
        assert reply_on(upload).status == 201


def test_slow_clients_are_cut_off_but_a_steady_one_is_not(room, clock):
    """The server's steady clock follows the test's, second by second."""
    enrol(room, "one")
    with serving(room, env=environment(FAKETIME_DONT_FAKE_MONOTONIC=0)) as server:
        one = server.client("one")
        silent, heading = open_socket(one), open_socket(one)
        heading.send(b"GET /health HTTP/1.1\r\nBallast: ")
        (slow, little), (steady, rest) = (begin_upload(one, 60 * KIB) for _ in range(2))
        for step in range(4):
            steady.send(rest[step * 10 * KIB :][: 10 * KIB])
            heading.send(b"x")
            slow.send(little[step : step + 1])
            wait_until(lambda: has_been_read(steady))
            assert one.get("/health").json
            assert not any(map(has_spoken, (silent, heading, slow)))
            clock.set(clock.now + 9)
        assert silent.sock.recv(1) == heading.sock.recv(1) == b""
        assert reply_on(slow).status == 408
        steady.send(rest[40 * KIB :])
        assert reply_on(steady).status == 201
