"""What holds for every Python test: slow ones are opt-in, and no skip goes unseen."""

import os
import re
from pathlib import Path

import pytest
from clocks import Clock
from courses import Course
from deadlines import DUE

# Each either never starts the grader, or takes it along the same paths as a test that is not here.
NOTHING_NEW_TO_SANITIZERS = re.compile(
    r"""tests/( cuda-cpu/test_(driver|findings|gaps|programs)\.py
              | diagnosis/test_witness\.py
              | diagnosis/test_suite\.py::test_verdict_(as_an_ordinary_user|on_open_mpi_5)
              | library/
              | packaging/test_packages\.py::test_the_package_holds
              | commands/test_launch_settings\.py::test_what_passes_under_plain_mpirun.*\[flags[12]
              | semester/test_random_semesters\.py::.*\[(?![0-3]\])
              )""",
    re.VERBOSE,
)


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@pytest.fixture
def clock(tmp_path, monkeypatch):
    """For every call of the test, it is ten seconds before DUE until the test says otherwise."""
    clock = Clock(tmp_path / "clock", DUE - 10)
    for name, value in clock.settings.items():
        monkeypatch.setenv(name, value)
    return clock


def pytest_collection_modifyitems(items):
    if os.environ.get("PARGRADE_TEST_ALL"):
        return
    sanitized = os.environ.get("PARGRADE_TEST_SANITIZED") == "ON"
    for item in items:
        if "slow" in item.keywords:
            item.add_marker(pytest.mark.skip(reason="slow; scripts/test --all runs it"))
        elif sanitized and NOTHING_NEW_TO_SANITIZERS.match(item.nodeid):
            item.add_marker(pytest.mark.skip(reason="runs without sanitizers; --all adds them"))


def pytest_runtest_logreport(report):
    # CTest hides the output of a file that passes, so scripts/test sums this list up at the end.
    listing = os.environ.get("PARGRADE_SKIP_LIST")
    if report.skipped and listing:
        reason = report.longrepr[2].removeprefix("Skipped: ").partition("\n")[0]
        with Path(listing).open("a") as out:
            out.write(f"{report.nodeid}\t{reason}\n")
