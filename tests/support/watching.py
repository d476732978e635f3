"""A running `pargrade watch`, its log, and a git host that can be made to misbehave."""

import contextlib
import signal
import threading
import time
from datetime import datetime, timezone

from classroom import PATIENCE, wait_until
from git_servers import answering_server, git_backend


def date(moment):
    return datetime.fromtimestamp(moment, timezone.utc).strftime("%Y-%m-%d %H:%M:%S")


def wait_for_scores(room, **scores):
    wait_until(lambda: room.column("score") == scores)


class Watch:
    def __init__(self, process, path):
        self.process, self.path = process, path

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

    def reach(self, clock, moment):
        """Moves the clock to a moment, once the watch knows of it, and lets the sweep begin."""
        self.wait_for(f"the next sweep is at {date(moment)}")
        clock.set(moment)
        self.wait_for(f"the sweep of {date(moment)} UTC begins")

    def end(self):
        status = self.process.wait(PATIENCE)
        assert "Sanitizer" not in self.log and "runtime error:" not in self.log, self.log
        return status

    def stop(self):
        self.process.terminate()
        assert self.end() == -signal.SIGTERM, self.log


@contextlib.contextmanager
def watching(room, *flags, tasks=("task",), interval="0.2s", **options):
    path = room.folder / f"watch-{time.monotonic_ns()}.log"
    words = ["watch", *tasks, "--roster", room.roster, "--interval", interval, *flags]
    with path.open("w") as log, room.started(*words, stdout=log, stderr=log, **options) as process:
        try:
            yield Watch(process, path)
        finally:
            print(path.read_text())


class Host:
    """Serves a classroom's repositories. `statuses` maps a student, or "*", to an HTTP error."""

    def __init__(self, room, clock):
        self.clock = clock
        self.serve = git_backend(room.root / "repos")
        self.statuses = {}
        self.polls = []  # (student, time), if there is a clock
        self.held, self.waiting = set(), set()
        self.changed = threading.Condition()

    def answer(self, request, headers, body):
        student = request.path.split("/")[1]
        if request.method == "GET":
            self.polls.append((student, self.clock and self.clock.now))
            with self.changed:
                self.waiting |= {student} & self.held
                self.changed.wait_for(lambda: student not in self.held)
        status = self.statuses.get(student, self.statuses.get("*"))
        return (status, {}, b"") if status else self.serve(request, headers, body)

    def hold(self, *students):
        """From now on, the polls of just these get no answer."""
        with self.changed:
            self.held = set(students)
            self.changed.notify_all()


@contextlib.contextmanager
def hosted(room, clock=None):
    """Moves the students who are enrolled to a host."""
    host = Host(room, clock)
    with answering_server(host.answer) as server:
        for student in room.rows:
            room.list(student, server.url(student))
        try:
            yield host
        finally:
            host.hold()
