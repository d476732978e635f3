"""A running `pargrade serve` on loopback, and many students at it."""

import asyncio
import json
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator
from urllib.parse import urlsplit

from harness import PARGRADE

BOUNDARY = "between-the-parts"


@dataclass(frozen=True)
class Site:
    port: int
    pid: int
    tokens: dict[str, str]

    async def ask(self, student: str, path: str, body: bytes = b"") -> Any:
        """Returns the connection, with the reply's head read."""
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        head = [
            f"{'POST' if body else 'GET'} {path} HTTP/1.0",
            f"Host: 127.0.0.1:{self.port}",
            f"Authorization: Bearer {self.tokens[student]}",
            f"Content-Type: multipart/form-data; boundary={BOUNDARY}",
            f"Content-Length: {len(body)}",
        ]
        writer.write("\r\n".join([*head, "", ""]).encode() + body)
        status = await reader.readuntil(b"\r\n\r\n")
        if status.split()[1] not in (b"200", b"201"):
            raise RuntimeError(f"{path}: {status.splitlines()[0]!r} {await reader.read(300)!r}")
        return reader, writer

    async def read(self, student: str, path: str, body: bytes = b"") -> bytes:
        reader, writer = await self.ask(student, path, body)
        reply: bytes = await reader.read()
        writer.close()
        return reply

    async def hand_in(self, student: str, task: str, answer: Path) -> str:
        part = f'Content-Disposition: form-data; name="file"; filename="{answer.name}"'
        body = f"--{BOUNDARY}\r\n{part}\r\n\r\n{answer.read_text()}\r\n--{BOUNDARY}--\r\n"
        reply = await self.read(student, f"/api/v1/tasks/{task}/submissions", body.encode())
        return str(json.loads(reply)["id"])

    async def verdict(self, student: str, receipt: str) -> str:
        """Listens until the result is there, as a browser does."""
        path = f"/api/v1/submissions/{receipt}"
        if b'"done"' not in await self.read(student, f"{path}/events"):
            raise RuntimeError(f"the events of {receipt} ended early")
        return str(json.loads(await self.read(student, path))["result"]["verdict"])

    def web_process(self) -> Path:
        """Its folder in /proc."""
        children = Path(f"/proc/{self.pid}/task/{self.pid}/children").read_text().split()
        folders = (Path("/proc", pid) for pid in children)
        return next(each for each in folders if (each / "comm").read_text() == "pargrade-web\n")

    def web_cpu_seconds(self) -> float:
        counts = (self.web_process() / "task").glob("*/schedstat")
        return sum(int(count.read_text().split()[0]) for count in counts) / 1e9

    def web_megabytes(self) -> float:
        """Its peak resident size."""
        status = (self.web_process() / "status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


@contextmanager
def serving(course: Path, students: list[str]) -> Iterator[Site]:
    """Without students, the course's roster.csv stays as it is. "staff" is an instructor."""
    roster, pargrade = course / "roster.csv", [str(PARGRADE), "-C", str(course)]
    if students:
        roster.write_text("\n".join(["id", *students, ""]))
    command = [*pargrade, "serve", "--roster", str(roster), "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = urlsplit(server.stdout.readline().split()[-1]).port if server.stdout else None
            invited = json.loads(subprocess.check_output([*pargrade, "invite", "--all", "--json"]))
            staff = ["invite", "--staff", "staff", "--role", "instructor", "--json"]
            invited += json.loads(subprocess.check_output([*pargrade, *staff]))
            yield Site(port or 0, server.pid, {each["id"]: each["token"] for each in invited})
        finally:
            server.terminate()


async def seconds_of(work: Any) -> float:
    start = time.monotonic()
    await work
    return time.monotonic() - start
