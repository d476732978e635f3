"""Scratch courses, and the real `pargrade` command to drive them."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("PARGRADE_BUILD", SOURCE / "build"))
PARGRADE = BUILD / "bin" / "pargrade"
CACHE = Path(os.environ.get("PARGRADE_TEST_CACHE", BUILD / "test-cache"))
OPEN_MPI_5 = Path(os.environ.get("PARGRADE_TEST_MPI5", "/opt/pargrade/openmpi5"))
# Spark, TensorFlow and PyTorch are for the slow tests, wherever they are installed.
FRAMEWORKS = {} if os.environ.get("PARGRADE_TEST_ALL") else {"PARGRADE_FRAMEWORKS": "none"}

needs_open_mpi_5 = pytest.mark.skipif(
    not (OPEN_MPI_5 / "bin" / "mpirun").exists(), reason=f"no Open MPI 5 in {OPEN_MPI_5}"
)


@dataclass
class Link:
    target: str


@dataclass
class Executable:
    text: str


def write_files(folder, files):
    """Writes {path: text, bytes, Link or Executable} under `folder`; None removes a file."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        if isinstance(content, Link):
            path.symlink_to(content.target)
        elif isinstance(content, Executable):
            path.write_text(content.text)
            path.chmod(0o755)
        elif content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
    return Path(folder)


def environment(**changes):
    """The probe and the like are built once for all tests, and never in the user's own cache."""
    settings = {**os.environ, "XDG_CACHE_HOME": str(CACHE), **FRAMEWORKS, **changes}
    return {name: str(value) for name, value in settings.items() if value is not None}


@dataclass
class Outcome:
    status: int
    output: str
    errors: str

    @property
    def json(self):
        return json.loads(self.output)


def pargrade(*words, program=PARGRADE, cwd=None, env=None, **options):
    """Decoding is strict, so every test also checks that all output is valid UTF-8."""
    done = subprocess.run(
        [str(program), *map(str, words)],
        cwd=cwd,
        env=environment(**(env or {})),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=900,
        **options,
    )
    outcome = Outcome(done.returncode, done.stdout.decode(), done.stderr.decode())
    assert "Sanitizer" not in outcome.errors and "runtime error:" not in outcome.errors, outcome
    return outcome


class Course:
    """A course in `folder`/course. Hand-ins are written beside it."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.root = self.folder / "course"
        self.root.mkdir(parents=True, exist_ok=True)
        self.hand_ins = 0
        self.through = []  # a command that starts each call

    def write(self, files):
        write_files(self.root, files)
        return self

    def add_task(self, task, tests, name="task", scaffold=None, testcases=None, reference=None):
        """`task` and `tests` are the content of task.yaml and tests.yaml; the rest are files."""
        write_files(
            self.root / "scaffolds" / name, {"task.yaml": json.dumps(task), **(scaffold or {})}
        )
        write_files(
            self.root / "testcases" / name, {"tests.yaml": json.dumps(tests), **(testcases or {})}
        )
        write_files(self.root / "reference" / name, reference or {})
        return self

    def add_bundled(self, name):
        for part in ("scaffolds", "testcases", "reference"):
            shutil.copytree(SOURCE / part / name, self.root / part / name)
        return self

    def run(self, *words, **options):
        program, *words = *self.through, options.pop("program", PARGRADE), "-C", self.root, *words
        return pargrade(*words, program=program, **options)

    def hand_in(self, files):
        self.hand_ins += 1
        folder = self.folder / f"hand-in-{self.hand_ins}"
        folder.mkdir()
        return write_files(folder, files)

    def test(self, hand_in, *flags, task="task", **options):
        """The result for a path or for {name: content}, with the exit status under "status"."""
        path = self.hand_in(hand_in) if isinstance(hand_in, dict) else hand_in
        outcome = self.run("test", task, path, "--json", *flags, **options)
        assert outcome.output, outcome.errors
        return {**outcome.json, "status": outcome.status}
