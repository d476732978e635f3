"""A running `pargrade serve` on loopback, and clients for it."""

import contextlib
import http.client
import json
import os
import re
import signal
import time
import uuid
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from classroom import PATIENCE, processes, wait_until


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.body)


def reply_on(link):
    with contextlib.closing(link):
        reply = link.getresponse()
        return Reply(reply.status, reply.headers, reply.read())


def multipart(files, **fields):
    """The body and its header. `files` maps names to text or bytes."""
    boundary = uuid.uuid4().hex
    parts = [(f'name="{name}"', value) for name, value in fields.items()]
    parts += [(f'name="file"; filename="{name}"', content) for name, content in files.items()]
    body = b"".join(
        f"--{boundary}\r\nContent-Disposition: form-data; {names}\r\n\r\n".encode()
        + (content if isinstance(content, bytes) else str(content).encode())
        + b"\r\n"
        for names, content in parts
    )
    kind = {"Content-Type": f"multipart/form-data; boundary={boundary}"}
    return body + f"--{boundary}--\r\n".encode(), kind


class Client:
    def __init__(self, url, headers=None, **options):
        """`options` are for the connection."""
        self.url, self.headers, self.options = url, headers or {}, options

    def connect(self):
        place = urlsplit(self.url)
        kind = getattr(http.client, f"{place.scheme.upper()}Connection")
        return kind(place.netloc, timeout=PATIENCE, **self.options)

    def begin(self, method, path, body=None, headers=None):
        """The connection, on which the request has been sent."""
        link = self.connect()
        link.request(
            method, urlsplit(self.url).path + path, body, {**self.headers, **(headers or {})}
        )
        return link

    def request(self, method, path, body=None, headers=None):
        return reply_on(self.begin(method, path, body, headers))

    def listen(self, receipt):
        """The stream of its events, to be read."""
        link = self.begin(
            "GET", f"/api/v1/submissions/{receipt}/events", None, {"Connection": "close"}
        )
        return link.getresponse()

    def get(self, path, **headers):
        return self.request("GET", path, headers=headers)

    def post(self, path, headers=None, **fields):
        kind = {"Content-Type": "application/x-www-form-urlencoded"}
        return self.request("POST", path, urlencode(fields), {**kind, **(headers or {})})

    def send(self, files, task="task", trial=False, headers=None, **fields):
        body, kind = multipart(files, **fields)
        path = f"/api/v1/tasks/{task}/submissions" + ("?trial=1" if trial else "")
        return self.request("POST", path, body, {**kind, **(headers or {})})

    def submit(self, files, **options):
        reply = self.send(files, **options)
        assert reply.status == 201, reply
        return reply.json["id"]

    def submission(self, receipt):
        reply = self.get(f"/api/v1/submissions/{receipt}")
        assert reply.status == 200, reply
        return reply.json

    def result(self, receipt):
        wait_until(lambda: self.submission(receipt)["state"] == "done")
        return self.submission(receipt)["result"]

    def grade(self, files, **options):
        return self.result(self.submit(files, **options))


class Server:
    def __init__(self, room, process, path):
        self.room, self.process, self.path = room, process, path
        self.wait_for("listening on ")
        self.url = re.search(r"listening on (\S+)", self.log)[1]
        self.nobody = Client(self.url)

    @property
    def log(self):
        return self.path.read_text()

    def wait_for(self, text, times=1):
        def is_logged():
            ended = self.process.poll() is not None
            found = self.log.count(text) >= times
            assert found or not ended, self.log
            return found

        wait_until(is_logged)

    def invite(self, who, role=None):
        words = ["--staff", who, "--role", role] if role else ["--", who]
        outcome = self.room.run("invite", "--json", *words)
        assert outcome.status == 0, outcome
        return outcome.json[0]

    def client(self, who, role=None):
        return Client(self.url, {"Authorization": f"Bearer {self.invite(who, role)['token']}"})

    def signed_in(self, who, role=None):
        """A client with a browser's cookie, and the token that its forms need."""
        secret = self.invite(who, role)["link"].rsplit("/", 1)[1]
        cookie = self.nobody.post(f"/sign-in/{secret}").headers["Set-Cookie"].split(";")[0]
        client = Client(self.url, {"Cookie": cookie})
        client.csrf = re.search(r'name="csrf" value="(\w+)"', client.get("/account").text)[1]
        return client

    def children(self):
        return sorted(pid for pid, row in processes().items() if row[0] == self.process.pid)

    def child(self, job):
        """The id of the process for "web", "grade", "kits" or "watch", once it runs."""
        wanted, found = (self.process.pid, f"pargrade-{job}"), []

        def is_there():
            found.extend(pid for pid, row in processes().items() if row[::2] == wanted)
            return found

        wait_until(is_there)
        return found[0]

    def pause_grading(self):
        """Stops the grading process at a moment when it does not hold the database."""
        grader = self.child("grade")
        with self.room.locked("EXCLUSIVE"):
            os.kill(grader, signal.SIGSTOP)
            wait_until(lambda: "(stopped)" in Path(f"/proc/{grader}/status").read_text())
        return grader

    def check_log(self):
        """A child that crashes is started again, so only the log tells."""
        fault = re.search(r"Sanitizer|runtime error:|ended with signal (?!9,).*", self.log)
        assert not fault, fault[0]

    def stop(self):
        self.process.terminate()
        assert self.process.wait(PATIENCE) == -signal.SIGTERM, self.log


def enrol(room, *students):
    """A roster with nothing but ids."""
    room.roster.write_text("\n".join(["id", *students, ""]))


@contextlib.contextmanager
def serving(room, *flags, roster=True, **options):
    path = room.folder / f"serve-{time.monotonic_ns()}.log"
    words = ["serve", *["--roster", room.roster] * roster, "--listen", "127.0.0.1:0", *flags]
    with path.open("w") as log, room.started(*words, stdout=log, stderr=log, **options) as process:
        try:
            server = Server(room, process, path)
            yield server
            if process.poll() is None:
                server.stop()
        finally:
            print(path.read_text())
    server.check_log()
