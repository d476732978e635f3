"""What all benchmarks share: their options, the program that they measure, and their targets."""

import argparse
import os
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import Iterable, Iterator

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("PARGRADE_BUILD") or ROOT / "build").resolve()
PARGRADE = BUILD / "bin/pargrade"
CORES = len(os.sched_getaffinity(0))


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be at least 1")
    return int(text)


class Options(argparse.ArgumentParser):
    """The calling script's docstring is the help. `size` is what -n counts, and its default."""

    def __init__(self, size: tuple[str, int] | None = None, rows: Iterable[str] = ()):
        super().__init__(
            description=sys.modules["__main__"].__doc__,
            epilog="PARGRADE_BUILD names a build folder or an installation (default: build).",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        self.rows = list(rows)
        if self.rows:
            self.add_argument("rows", nargs="*", metavar="ROW", default=self.rows)
        if size:
            name, default = size
            said = f"how many {name} (default: {default})"
            self.add_argument(
                "-n", f"--{name}", dest="n", type=positive, default=default, help=said
            )

    def read(self) -> argparse.Namespace:
        options = self.parse_args()
        for row in set(getattr(options, "rows", [])) - set(self.rows):
            self.error(f"there is no row {row}; choose from {', '.join(self.rows)}")
        if not PARGRADE.is_file():
            self.error(f"{PARGRADE} is not there; build it, or set PARGRADE_BUILD")
        return options


@contextmanager
def scratch() -> Iterator[Path]:
    """A temporary folder, which holds pargrade's cache too."""
    with tempfile.TemporaryDirectory(prefix="pargrade-bench.") as folder:
        os.environ["XDG_CACHE_HOME"] = f"{folder}/cache"
        yield Path(folder)


class Targets:
    """Prints each figure beside its target, and remembers what went wrong."""

    def __init__(self) -> None:
        self.faults: list[str] = []
        self.row = ""

    def fail(self, fault: str) -> None:
        self.faults.append(f"{self.row}: {fault}" if self.row else fault)

    def judge(self, name: str, figure: str, target: str, met: bool) -> None:
        print(f"  {name:16} {figure}; target {target}: {'met' if met else 'MISSED'}", flush=True)
        if not met:
            self.fail(f"{name} {figure} misses the target of {target}")

    def exit_status(self) -> int:
        for fault in self.faults:
            print(f"failed: {fault}", file=sys.stderr)
        return int(bool(self.faults))
