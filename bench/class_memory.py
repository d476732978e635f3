"""The memory of a program's own processes, apart from the other programs that it starts."""

from pathlib import Path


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
