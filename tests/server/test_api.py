"""The API's replies as docs/api.md gives them, and what is in none of them."""

import http.client
import json
from urllib.parse import urlsplit

from classroom import RIGHT, SCAFFOLD, TASK, TESTS, answer
from deadlines import DAY, DUE, HOUR, decide, iso, set_policy
from serving import Client, enrol, serving


def assert_refused(reply, status):
    assert (reply.status, reply.headers["Content-Type"]) == (status, "application/json")
    assert list(reply.json) == ["error"] and reply.json["error"]


def all_that_is_told(client, receipt):
    """Each event, and the reply that follows it, until the submission is done."""
    path = f"/api/v1/submissions/{receipt}"
    link = http.client.HTTPConnection(urlsplit(client.url).netloc)
    link.request("GET", f"{path}/events", headers=client.headers)
    told = []
    for line in link.getresponse():
        if line.startswith(b"data:"):
            told += [json.loads(line[len("data:") :]), client.get(path).json]
    assert told[-1]["state"] == "done"
    return told


def test_each_request_and_each_refusal(room, clock):
    room.set_task(title="Twice")
    for name in ("undated", "coming"):
        room.add_task(TASK, TESTS, name=name, scaffold=SCAFFOLD)
    dates = {"opens": iso(DUE - 30 * DAY), "due": iso(DUE), "closes": iso(DUE + DAY)}
    tasks = {"task": dates, "coming": {"opens": iso(DUE + 9 * DAY)}}
    room.configure(tasks=tasks, quota={"trials": "1 per hour"})
    enrol(room, "one", "two")
    with serving(room) as server:
        one, staff = server.client("one"), server.client("staff", "instructor")
        undated = {"name": "undated", "title": "undated", **dict.fromkeys(dates)}
        listed = {"tasks": [{"name": "task", "title": "Twice", **dates}, undated]}
        assert one.get("/api/v1/tasks").json == staff.get("/api/v1/tasks").json == listed

        sent = one.send({"src/answer.c": RIGHT["answer.c"], "notes/readme.txt": "two files"})
        assert (sent.status, sent.json["received"]) == (201, iso(clock.now))
        path = sent.headers["Location"]
        told = all_that_is_told(one, sent.json["id"])
        assert {each["state"] for each in told} <= {"queued", "running", "done"}
        assert told[-1] == one.get(path).json == staff.get(path).json
        assert (told[-1]["id"], told[-1]["result"]["score"]) == (sent.json["id"], 10)
        assert "notes/readme.txt" in room.run("show", "one", "task", "--files").output

        link = server.invite("one")["link"].rsplit("/", 1)[1]
        for header in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": f"Bearer {link}"}):
            stranger = Client(server.url, header)
            for address in ("/api/v1/tasks", path, f"{path}/events"):
                assert_refused(stranger.get(address), 401)
            assert_refused(stranger.send(RIGHT), 401)
        for address in (path, f"{path}/events", "/api/v1/submissions/1", "/api/v1/nothing"):
            assert_refused(server.client("two").get(address), 404)
        assert_refused(one.send(RIGHT, task="coming"), 404)
        for files in ({}, {"a//b.c": ""}, {"a/./b.c": ""}, {"a/": ""}):
            assert_refused(one.send(files), 400)
        assert_refused(staff.send(RIGHT), 403)
        assert_refused(one.get("/api/v1/tasks/task/submissions"), 405)
        assert_refused(one.send({"answer.c": "x" * 11_000_000}), 413)
        assert one.send(RIGHT, trial=True).json["trial"] is True
        assert_refused(over := one.send(RIGHT, trial=True), 429)
        assert over.headers["Retry-After"] == str(HOUR)
        clock.set(DUE + DAY + 1)
        assert_refused(one.send(RIGHT), 403)
        assert one.send(RIGHT, task="undated").status == 201


def test_a_program_cannot_tell_a_hidden_tests_secrets(room):
    secret = {
        "name": "secret",
        "hidden": True,
        "params": {"word": ["classified-1", "classified-2"]},
        "args": ["{word}"],
        "stdin": "classified.in",
        "expect": [{"regex": "^classified-answer$"}],
    }
    foot = "int main(int n, char **words) { return twice(words[n - 1]); }"
    scaffold = {"head.c": "#include <stdio.h>\n#include <stdlib.h>\n", "foot.c": foot}
    files = {"classified.in": "classified-input"}
    room.add_task(TASK, [*TESTS, secret], scaffold=scaffold, testcases=files)
    tell = 'char in[99] = ""; fgets(in, 99, stdin); printf("%s %s", word, in); fputs(in, stderr);'
    enrol(room, "one")
    with serving(room) as server:
        one = server.client("one")
        for ending in ("return 0;", "fflush(stdout); abort();"):
            work = {"answer.c": f"int twice(char *word) {{ {tell} {ending} }}"}
            for options in ({"trial": True}, {"trial": True, "args": "own"}, {}):
                told = all_that_is_told(one, one.submit(work, **options))
                assert "classified" not in json.dumps(told)
            assert [run["hidden"] for run in told[-1]["result"]["runs"]] == [False, True, True]
        assert "classified" in json.dumps(room.results("--show-hidden"))


def test_a_held_score_is_in_no_reply(room, clock):
    failing = {"name": "other", "points": 1, "expect": [{"regex": "^0$"}]}
    room.set_task([failing, {**TESTS[0], "points": 3.25}, {**TESTS[0], "name": "b", "points": 4.5}])
    set_policy(room, late={"penalty": "20%"})
    enrol(room, "one")
    with serving(room):
        assert (room.root / ".pargrade/heartbeat").exists()
    clock.set(DUE + HOUR)
    with serving(room) as server:
        one = server.client("one")
        receipts = []
        for work in (RIGHT, answer("return n + n;")):
            receipts.append(one.submit(work))
            told = all_that_is_told(one, receipts[-1])
            assert all(set(event) == {"state", "place"} for event in told[::2])
        assert room.column("earned") == {"one": 7.75}
        for receipt in receipts:
            result = one.result(receipt)
            assert result["score"] is None and "7.75" not in json.dumps(one.submission(receipt))
            assert [hold["way_out"] for hold in result["holds"]] == [""]
        decide(room, "settle", "--kind", "lateness")
        assert one.result(receipts[1])["score"] == 7.75
