"""What holds for every Python test: slow ones are opt-in, and no skip goes unseen."""

import os
from pathlib import Path

import pytest
from clocks import Clock
from courses import Course
from deadlines import DUE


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
    for item in items:
        if "slow" in item.keywords:
            item.add_marker(pytest.mark.skip(reason="slow; scripts/test --all runs it"))


def pytest_runtest_logreport(report):
    # CTest hides the output of a file that passes, so scripts/test sums this list up at the end.
    listing = os.environ.get("PARGRADE_SKIP_LIST")
    if report.skipped and listing:
        reason = report.longrepr[2].removeprefix("Skipped: ").partition("\n")[0]
        with Path(listing).open("a") as out:
            out.write(f"{report.nodeid}\t{reason}\n")
