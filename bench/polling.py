#!/usr/bin/python3
"""Times how long `watch` takes to poll unchanged repositories on a loopback git server.

The server is git http-backend behind a token. Unless --live is given, it repeats the list of
branches that git gave the first time, so that starting git does not take the watch's cores.
Exit status: 0 the target was met; 1 it was missed, or an unchanged poll added a row.
"""

import os
import re
import shutil
import subprocess
import sys
from typing import Any

from class_measure import cpu_of_children
from harness import PARGRADE, ROOT, Options, scratch

sys.path.insert(0, str(ROOT / "tests/support"))

import classroom  # type: ignore[import]  # noqa: E402
import git_servers  # type: ignore[import]  # noqa: E402

TARGET_SECONDS_FOR_500 = 10
TOKEN = "sample-token"


def remembering(serve: Any) -> Any:
    known: dict[tuple[str, str], Any] = {}

    def answer(request: Any, headers: Any, body: bytes) -> Any:
        key = (request.path, request.credential)
        if request.method != "GET":
            return serve(request, headers, body)
        if key not in known:
            known[key] = serve(request, headers, body)
        return known[key]

    return answer


def enrol(room: Any, server: Any, count: int) -> None:
    model = git_servers.make_repository(room.folder / "model", classroom.RIGHT, bare=True)
    for student in (f"s{number:04}" for number in range(count)):
        shutil.copytree(model, room.repository(student))
        room.rows[student] = [student, "", server.url(student), ""]
    room.save_roster()


def watch(room: Any, settings: dict[str, str], until: str) -> str:
    command = [PARGRADE, "-C", room.root, "watch", "task", "--roster", room.roster]
    command += ["--interval", "1h", "--until", until]
    return subprocess.run(command, env=settings, capture_output=True, text=True, check=True).stdout


def seconds_in(log: str, pattern: str) -> float:
    return float(re.findall(pattern + r" ([\d.]+) s", log)[0])


def measure(count: int, room: Any, server: Any) -> bool:
    settings = {**os.environ, "PARGRADE_GIT_TOKEN": TOKEN, "no_proxy": "localhost"}
    if server.authority:
        settings["GIT_SSL_CAINFO"] = str(server.authority)
    target = TARGET_SECONDS_FOR_500 * count / 500
    enrol(room, server, count)
    collected = seconds_in(watch(room, settings, "0s"), "repositories in")
    before = cpu_of_children()
    log = watch(room, settings, f"{max(target, 10):.0f}s")
    cpu = cpu_of_children() - before
    polled, swept = seconds_in(log, "repositories in"), seconds_in(log, "over after")
    rows = room.sql("SELECT count(*) FROM fetches")[0][0]
    print(f"{count} repositories, {rows} rows of history")
    print(f"first collection        {collected:6.2f} s")
    print(f"poll after a restart    {polled:6.2f} s (target {target:g} s)")
    print(f"sweep                   {swept:6.2f} s")
    print(f"CPU of the second watch {cpu:6.2f} s, for both and for judging everybody again")
    return bool(max(polled, swept) < target and rows == count)


def main() -> int:
    parser = Options(("repositories", 500))
    parser.add_argument("--tls", action="store_true", help="serve HTTPS")
    parser.add_argument("--live", action="store_true", help="start git for every request")
    arguments = parser.read()
    with scratch() as folder:
        room = classroom.Classroom(folder)
        serve = git_servers.git_backend(room.root / "repos", TOKEN)
        answer = serve if arguments.live else remembering(serve)
        with git_servers.answering_server(answer, arguments.tls) as server:
            return 0 if measure(arguments.n, room, server) else 1


if __name__ == "__main__":
    sys.exit(main())
