"""Drives pargrade-cuda-cpu, and reads what its programs report."""

import fcntl
import hashlib
import json
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from cuda_samples import command_for, flags_for, run

BUILD = Path(os.environ.get("PARGRADE_BUILD", "build")).resolve()
DRIVER = BUILD / "libexec/pargrade/pargrade-cuda-cpu"
SOURCES = BUILD / "share/pargrade/inside/cuda-cpu"


def runtime(portable=False):
    """The compiled runtime. It is kept in the build folder until its sources change."""
    files = sorted(
        path for part in ("include", "runtime") for path in (SOURCES / part).rglob("*.*")
    )
    key = hashlib.sha256(b"".join(path.read_bytes() for path in files + [DRIVER])).hexdigest()
    parent = BUILD / "cuda-cpu-runtimes" / ("portable" if portable else "native")
    parent.mkdir(parents=True, exist_ok=True)
    with parent.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (parent / key).exists():
            shutil.rmtree(parent)
            command = [DRIVER, "--build-runtime", parent / "new"]
            result = run(command, PARGRADE_CUDA_CPU_PORTABLE=int(portable))
            assert (result.returncode, result.stderr) == (0, "")
            (parent / "new").rename(parent / key)
    return parent / key


def nvcc(*arguments, cwd=None, portable=False, **more):
    return run([DRIVER, *arguments], cwd, PARGRADE_CUDA_CPU_RUNTIME=runtime(portable), **more)


def build(source, folder, **more):
    program = folder / source.stem
    result = nvcc(source, *flags_for(source), "-o", program, **more)
    assert (result.returncode, result.stderr) == (0, "")
    return program


@dataclass
class Run:
    program: Path
    status: int
    stdout: str
    stderr: str
    events: list  # a list for each rank

    def of_kind(self, *kinds):
        return [event for rank in self.events for event in rank if event["event"] in kinds]

    def line_of(self, event, source):
        """The innermost line of `source` among the event's frames."""
        addresses = [hex(frame) for frame in event["frames"]]
        places = run(["addr2line", "-i", "-e", self.program, *addresses]).stdout.splitlines()
        found = [place.split()[0] for place in places if f"/{source.name}:" in place]
        return int(found[0].rsplit(":", 1)[1]) if found else None


def execute(program, folder, *arguments, ranks=0, devices=1):
    command = command_for(program, ranks, "PARGRADE_EVENTS=events.$RANK")
    result = run([*command, *arguments], folder, PARGRADE_CUDA_DEVICES=devices)
    files = sorted(folder.glob("events.*"))
    events = [[json.loads(line) for line in file.read_text().splitlines()] for file in files]
    for file in files:
        file.unlink()
    return Run(program, result.returncode, result.stdout, result.stderr, events)
