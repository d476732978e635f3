"""The `fetch` fixture: source_fetch through the driver, with a scratch home and store."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from git_servers import http_server


class Result:
    def __init__(self, fields):
        self.__dict__.update(fields)
        self.edits = json.loads(fields.get("edits") or "null")
        self.branches = fields.get("branches")
        self.entries = {entry["path"]: entry for entry in fields["entries"]}

    @property
    def files(self):
        """{path: a file's text, or the entry's kind in brackets}"""
        assert self.outcome == "ok", self.message
        return {
            path: Path(entry["object"]).read_text() if "object" in entry else f"<{entry['kind']}>"
            for path, entry in self.entries.items()
        }

    def assert_is(self, outcome, *words):
        assert self.outcome == outcome, self.message
        for word in words:
            assert word in self.message


class Fetcher:
    def __init__(self, folder):
        self.home, self.objects, self.scratch = (folder / n for n in ("home", "objects", "scratch"))
        self.home.mkdir(parents=True)
        self.environment = {"HOME": str(self.home)}
        self.prefix = []
        self.driver = Path(os.environ["PARGRADE_BUILD"], "testbin/source_driver")

    def start(self, location, **options):
        request = {"objects": self.objects, "scratch": self.scratch, "timeout": 120, **options}
        process = subprocess.Popen(
            [*self.prefix, self.driver],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=self.environment,
        )
        with process.stdin:
            process.stdin.write(json.dumps({"location": location, **request}, default=str).encode())
        return process

    def finish(self, process):
        with process:
            printed = process.stdout.read()
        assert process.returncode == 0
        return Result(json.loads(printed))

    def __call__(self, location, **options):
        result = self.finish(self.start(location, **options))
        assert not self.leftovers()
        return result

    def leftovers(self):
        return [*self.scratch.glob("*"), *self.objects.glob("incoming/*")]

    def stored(self):
        return sorted(self.objects.glob("??/*"))

    def is_sanitized(self):
        return b"__asan_init" in self.driver.read_bytes()

    def obey_permissions(self):
        """Root would read a file whatever its mode."""
        if os.geteuid() == 0:
            self.prefix = ["/usr/bin/setpriv", "--bounding-set=-dac_override,-dac_read_search"]


@pytest.fixture
def fetch(tmp_path):
    return Fetcher(tmp_path / "grader")


@pytest.fixture
def work(tmp_path):
    return tmp_path / "work"


@pytest.fixture(params=["path", "http"])
def address(request, work):
    """The repository `work`, read in place or from a host."""
    if request.param == "path":
        yield work
    else:
        with http_server(work.parent) as server:
            yield server.url(work.name)
