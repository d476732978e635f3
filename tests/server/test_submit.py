"""`login` and `submit`, against a real site, and against stand-ins that misbehave."""

import contextlib
import http.server
import json
import os
import signal
import ssl
import subprocess
import tarfile
import threading
from urllib.parse import urlsplit

import pytest
from classroom import BROKEN, RIGHT, SCAFFOLD, TASK, TESTS, WRONG, Classroom, wait_until
from courses import PARGRADE, Executable, Link, environment, pargrade, write_files
from deadlines import DAY, DUE, HOUR, iso, set_policy
from serving import Client, enrol, serving

HIDDEN = {**TESTS[0], "name": "secret", "hidden": True, "points": 5}
RECEIPT = {"id": "r1", "received": "2026-10-31T12:00:00Z"}


class Student:
    """With a home of their own."""

    def __init__(self, folder):
        self.folder = write_files(folder / "student", RIGHT)
        self.tokens = folder / "config/pargrade/tokens.json"
        self.env = {
            "XDG_CONFIG_HOME": folder / "config",
            "XDG_CACHE_HOME": folder / "cache",
            "PARGRADE_TOKEN": None,
            "https_proxy": None,
            "HTTPS_PROXY": None,
        }

    def run(self, *words, token=None, cwd=None, **env):
        settings = {**self.env, "PARGRADE_TOKEN": token, **env}
        return pargrade(*words, cwd=cwd or self.folder, env=settings)

    def submit(self, url, *flags, token="t0ken", path="answer.c", **env):
        return self.run("submit", "task", path, "--server", url, *flags, token=token, **env)

    def start(self, *words, token=None, **streams):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
        settings = environment(**{**self.env, "PARGRADE_TOKEN": token})
        return subprocess.Popen(
            [PARGRADE, *words], cwd=self.folder, env=settings, text=True, **streams
        )


@pytest.fixture
def student(tmp_path):
    return Student(tmp_path)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("site"))
    room.set_task([*TESTS, HIDDEN])
    foot = """int getchar(void);
    int main(int n, char **words) { printf("%s %c %d\\n", words[n - 1], getchar(), twice(21)); }"""
    room.add_task(TASK, TESTS, name="echo", scaffold={**SCAFFOLD, "foot.c": foot})
    enrol(room, "one", "two")
    with serving(room) as server:
        server.token = server.invite("one")["token"]
        yield server


@contextlib.contextmanager
def stand_in(answer, tls=None):
    """`answer(request)` gives a status, a body and headers, or None to hang up."""
    seen = []

    class Handler(http.server.BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self):
            self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            seen.append(self)
            self.close_connection = True
            if reply := answer(self):
                status, body, headers = (*reply, {})[:3]
                body = body if isinstance(body, bytes) else json.dumps(body).encode()
                self.send_response(status)
                for name, value in {"Content-Length": len(body), **headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

        do_POST = do_GET

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http{'s' if tls else ''}://127.0.0.1:{server.server_port}", seen
        finally:
            server.shutdown()


def passed_on(site, request):
    reply = Client(site.url).request(
        request.command, request.path, request.body, dict(request.headers)
    )
    return reply.status, reply.body


def count(site):
    return site.room.sql("SELECT count(*) FROM submissions")[0][0]


@pytest.mark.parametrize("files, status", [(RIGHT, 0), (WRONG, 1), (BROKEN, 1)])
def test_the_result_is_printed_as_test_prints_it(site, student, files, status):
    write_files(student.folder, files)
    sent = student.submit(site.url, token=site.token)
    tested = site.room.run("test", "task", student.folder / "answer.c")
    receipt, result = sent.output.split("\n", 1)
    assert (sent.status, result) == (status, tested.output) and tested.status == status
    [(kept,)] = site.room.sql("SELECT id FROM submissions ORDER BY number DESC LIMIT 1")
    assert receipt.startswith("Hand-in of task received at ") and receipt.endswith(kept)


def test_json_is_the_result_with_its_receipt(site, student):
    sent = student.submit(site.url, "--json", token=site.token)
    receipt = sent.json["submission"]["id"]
    assert (sent.status, sent.json["score"], sent.json["dated_by"]) == (0, 15, "server")
    assert receipt in sent.errors
    again = student.run(
        "submit", "--receipt", receipt, "--json", "--server", site.url, token=site.token
    )
    assert again.json == sent.json
    other = site.invite("two")["token"]
    refused = student.run("submit", "--receipt", receipt, "--server", site.url, token=other)
    assert refused.status == 2 and "no such submission" in refused.errors


def test_a_trial_takes_own_arguments_input_and_ranks(site, student):
    tried = student.submit(site.url, "--trial", token=site.token)
    assert tried.status == 0 and "does not count" in tried.output and "secret" not in tried.output
    write_files(student.folder, {"input": "xyz", "binary": b"a\0b"})
    words = ["submit", "echo", "answer.c", "--server", site.url]
    own = ["--args", "a 'b c'", "--stdin", "input", "--ranks", "1"]
    assert "stdout| b c x 42" in student.run(*words, "--trial", *own, token=site.token).output
    before = count(site)
    for flags, said in [
        (own, "add --trial"),
        (["--trial", "--ranks", "2"], "from 1 to 1 ranks"),
        (["--trial", "--ranks", "few"], "whole number"),
        (["--trial", "--stdin", "binary"], "NUL"),
        (["--trial", "--stdin", "absent"], "absent"),
    ]:
        refused = student.run(*words, *flags, token=site.token)
        assert refused.status == 2 and said in refused.errors, refused
    assert count(site) == before


def test_a_folder_goes_without_what_was_built_or_is_hidden(site, student):
    work = {'notes "1".txt': "", "run.sh": Executable("#!/bin/sh\n"), "same.c": Link("answer.c")}
    rest = {".git/config": "", ".env": "KEY=1", "build/x/y.c": "", "solver": b"\x7fELF"}
    write_files(student.folder, {**work, **rest, "out": Link("../elsewhere")})
    with stand_in(lambda request: passed_on(site, request)) as (url, seen):
        sent = student.submit(url, path=".", token=site.token)
    assert sent.status == 0 and "without .env, build, solver" in sent.errors, sent
    assert "left out: out is a link" in sent.errors
    content = seen[0].body.split(b"\r\n\r\n", 1)[1].rsplit(b"\r\n--", 1)[0]
    write_files(student.folder, {"sent.tgz": content})
    with tarfile.open(student.folder / "sent.tgz") as packed:
        assert sorted(packed.getnames()) == sorted(["answer.c", *work])
    assert student.submit(site.url, path="sent.tgz", token=site.token).status == 0


def test_a_notebook_is_handed_in(site, student):
    cell = {"cell_type": "code", "source": ["%%writefile answer.c\n", RIGHT["answer.c"]]}
    write_files(student.folder, {"my work.ipynb": json.dumps({"cells": [cell], "nbformat": 4})})
    assert student.submit(site.url, path="my work.ipynb", token=site.token).status == 0


def test_a_saved_token_is_private_and_serves_its_site_alone(site, student):
    assert student.run("login", site.url, token="wrong").status == 2
    assert not student.tokens.exists()
    with student.start("login", site.url + "/", stdin=subprocess.PIPE) as login:
        assert site.token not in "".join(login.communicate(site.token + "\r\n"))
    assert student.tokens.stat().st_mode & 0o777 == 0o600
    assert student.run("submit", "task").status == 0
    for words, env in [([], {}), (["answer.c"], {}), (["task"], {"HOME": student.folder})]:
        assert "name the task and the work" in student.run("submit", *words, **env).errors
    with stand_in(lambda request: (200, {})) as (url, seen):
        for other in (url, site.url + "/other-course"):
            assert "no token is saved" in student.submit(other, token=None).errors
    assert not seen
    assert student.run("login", "--forget").status == 0
    assert "no token is saved" in student.submit(site.url, token=None).errors


def test_a_kit_knows_its_site_and_cannot_lure_a_token_elsewhere(site, student):
    kit = student.folder / "kit"
    assert site.room.run("kit", "task", "-o", kit).status == 0
    write_files(kit, {**RIGHT, "deeper/try.c": WRONG["answer.c"]})
    assert student.run("submit", "try.c", token=site.token, cwd=kit / "deeper").status == 1
    assert student.run("login", token=site.token, cwd=kit).status == 0
    assert student.run("submit", cwd=kit / "deeper").status == 0
    record = kit / "task.pargrade/kit.json"
    with stand_in(lambda request: (200, {})) as (url, seen):
        record.write_text(record.read_text().replace(site.url, url))
        for command, token in [("submit", None), ("submit", site.token), ("login", site.token)]:
            refused = student.run(command, token=token, cwd=kit)
            assert refused.status == 2 and url in refused.errors
    assert not seen
    assert student.run("submit", "task", "--server", site.url, cwd=kit).status == 0
    record.write_text("{")
    assert "damaged" in student.run("submit", cwd=kit).errors
    assert student.run("submit", "task", "answer.c", "--server", site.url, cwd=kit).status == 0


def test_a_token_follows_no_redirect_and_no_plain_proxy(site, student):
    with stand_in(lambda request: (200, {})) as (elsewhere, lured):
        with stand_in(lambda request: (307, b"", {"Location": elsewhere})) as (url, seen):
            refused = student.submit(url, http_proxy=elsewhere, no_proxy="", NO_PROXY="")
    assert refused.status == 2 and "follows no redirect" in refused.errors
    assert len(seen) == 1 and not lured


@pytest.mark.parametrize(
    "address, said",
    [
        ("http://grader.invalid", "plain HTTP"),
        ("http://127.0.0.1.invalid", "plain HTTP"),
        ("http://localhost@grader.invalid", "not a site's address"),
        ("ftp://grader.invalid", "not a site's address"),
        ("https://grader.invalid/sign-in/s3cret", "sign-in link"),
    ],
)
def test_an_unfit_address_is_refused_before_anything_is_sent(student, address, said):
    # --forget contacts nobody, whatever it makes of the address.
    refused = student.run("login", address, "--forget")
    assert refused.status == 2 and said in refused.errors and "s3cret" not in refused.errors


def test_https_needs_a_certificate_that_is_trusted(site, student):
    key, certificate = student.folder / "key.pem", student.folder / "certificate.pem"
    subprocess.run(
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=sample "
        "-addext subjectAltName=IP:127.0.0.1".split() + ["-keyout", key, "-out", certificate],
        check=True,
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with stand_in(lambda request: passed_on(site, request), tls) as (url, seen):
        refused = student.submit(url, token=site.token)
        assert refused.status == 3 and "Nothing was handed in" in refused.errors and not seen
        assert student.submit(url, token=site.token, SSL_CERT_FILE=certificate).status == 0


def test_a_lost_receipt_hands_in_once(site, student):
    def lose_the_first(request):
        reply = passed_on(site, request)
        return reply if len(seen) > 1 else None

    before = count(site)
    with stand_in(lose_the_first) as (url, seen):
        assert student.submit(url, token=site.token).status == 0
        assert count(site) == before + 1 and [each.command for each in seen[:2]] == ["POST"] * 2
        assert student.submit(url, token=site.token).status == 0
    assert count(site) == before + 2


def test_a_call_that_was_killed_before_its_receipt_can_be_repeated(site, student):
    def kill_the_first(request):
        reply = passed_on(site, request)
        return reply if len(seen) > 1 else first.kill()

    before = count(site)
    with stand_in(kill_the_first) as (url, seen):
        with student.start("submit", "task", ".", "--server", url, token=site.token) as first:
            assert first.wait() == -signal.SIGKILL
        assert student.submit(url, path=".", token=site.token).status == 0
    assert count(site) == before + 1


def test_waiting_outlasts_a_restart(room, student):
    enrol(room, "one")
    with serving(room) as server:
        wait_until(lambda: room.column("score") == {"one": 0})
        server.pause_grading()
        words = ["submit", "task", "answer.c", "--server", server.url]
        waiting = student.start(*words, token=server.invite("one")["token"])
        assert "receipt" in waiting.stdout.readline()
        assert "place 1 in the queue" in waiting.stderr.readline()
        server.process.kill()
        assert "waiting for it to come back" in waiting.stderr.readline()
    with waiting, serving(room, "--listen", urlsplit(server.url).netloc):
        assert "score: 10 of 10" in waiting.stdout.read() and waiting.wait() == 0
    assert room.sql("SELECT count(*) FROM submissions") == [(1,)]


def test_lateness_holds_and_the_sites_refusals_are_told(room, student, clock):
    set_policy(
        room,
        task={"closes": iso(DUE + DAY)},
        late={"penalty": "20%"},
        quota={"trials": "0 per day"},
    )
    enrol(room, "one")
    write_files(student.folder, {"large.c": os.urandom(11_000_000), "empty/.keep": ""})
    with serving(room) as server:
        token = server.invite("one")["token"]
    clock.set(DUE + HOUR)
    with serving(room) as server:
        held = student.submit(server.url, token=token)
        assert held.status == 3 and "being checked" in held.output and "of 10" not in held.output
        clock.set(DUE + DAY)
        late = student.submit(server.url, token=token)
        assert "late: " in late.output, late

        def refusal(*flags, **options):
            refused = student.submit(server.url, *flags, **{"token": token, **options})
            assert (refused.status, refused.output) == (2, ""), refused
            return refused.errors

        assert "pargrade login" in refusal(token="revoked")
        assert "not a token" in refusal(token="two\r\nLines: 1")
        assert "at most 10 MiB" in refusal(path="large.c")
        assert "no file to hand in" in refusal(path="empty")
        assert "does not exist" in refusal(path="absent.c")
        assert "a pause of" in refusal("--trial")
        unknown = student.run("submit", "a/b?", "answer.c", "--server", server.url, token=token)
        assert unknown.status == 2 and "404" in unknown.errors
        clock.set(DUE + DAY + 1)
        assert "this task closed" in refusal() and "Nothing was handed in" in refusal()


def test_a_site_that_cannot_store_is_tried_again_and_then_named(student):
    full = (503, {"error": "the disk is full"}, {"Retry-After": 1})
    with stand_in(lambda request: full) as (url, seen):
        refused = student.submit(url)
    assert refused.status == 3 and "the disk is full (503" in refused.errors
    assert "Nothing was handed in" in refused.errors
    assert len(seen) > 1 and len({each.headers["Idempotency-Key"] for each in seen}) == 1


def test_nothing_that_a_site_sends_steers_the_terminal(student):
    evil = "\x1b]0;x\x07\r\x9b2J\u202e"
    run = {"label": evil, "verdict": evil, "message": evil, "warnings": [evil], "by_rank": [{}]}
    line = {"kind": evil, "text": evil, "points": 1e300}
    result = {"task": evil, "ran": True, "remark": evil, "notes": [evil, 1], "runs": [run, [], 3]}
    done = {"state": "done", "result": {**result, "breakdown": [line, None]}}
    with stand_in(lambda request: (200, {**RECEIPT, "id": evil, **done})) as (url, _):
        outcomes = [student.submit(url), student.submit(url, "--json")]
    with stand_in(lambda request: (403, {"error": evil})) as (url, _):
        outcomes.append(student.submit(url))
    with stand_in(lambda request: (200, evil.encode())) as (url, _):
        outcomes.append(student.submit(url))
    assert [outcome.status for outcome in outcomes] == [3, 3, 2, 2]
    assert outcomes[1].json["task"] == evil
    for outcome in outcomes:
        assert not set(outcome.output + outcome.errors) & set("\x1b\x07\r\x9b\u202e"), outcome
