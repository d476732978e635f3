"""The peak memory of a program's own processes, apart from the other programs that it starts."""

import subprocess
import time
from pathlib import Path

SAMPLE_SECONDS = 0.1


def parent_of(pid: int) -> int:
    # The name in parentheses may hold anything; the state and the parent follow it.
    return int(Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[1])


def descends_from(pid: int, ancestor: int) -> bool:
    while pid not in (ancestor, 0):
        pid = parent_of(pid)
    return pid == ancestor


def proportional_size(process: Path) -> int:
    for line in (process / "smaps_rollup").read_text().splitlines():
        if line.startswith("Pss:"):
            return int(line.split()[1]) * 1024
    return 0


def own_memory(root: int, program: Path) -> int:
    """The PSS, in bytes, of `root` and its descendants that run `program`."""
    total = 0
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "exe").samefile(program) and descends_from(int(process.name), root):
                total += proportional_size(process)
        except OSError:
            continue  # it has ended, or is another user's
    return total


def peak_memory(command: list[str]) -> int:
    """Runs the command, which must succeed. A peak between two samples is missed."""
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, own_memory(process.pid, Path(command[0])))
            time.sleep(SAMPLE_SECONDS)
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command)
    return peak
