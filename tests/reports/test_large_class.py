"""A class that is large enough to be shared out among processes."""

import os

import pytest
import sample_classes as samples
from sample_classes import enrol, products, report

SIZE = 101
pytestmark = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room = products(tmp_path_factory.mktemp("large"), samples.TESTS[:1])
    enrol(room, "s0", samples.RIGHT)
    enrol(room, "s1", {"answer.c": "int broken = ;\n"})
    for number in range(2, SIZE):
        room.list(f"s{number}", f"repos/{number % 2}")
    room.grade(status=3)
    room.settle("shared")
    return room


def contents(folder):
    return {page.relative_to(folder): page.read_bytes() for page in folder.rglob("*.html")}


def test_the_pages_are_those_that_one_core_writes(room):
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        alone = contents(report(room, "alone"))
    finally:
        os.sched_setaffinity(0, cores)
    assert len(alone) == 2 * SIZE + 1
    assert contents(report(room, "shared")) == alone


def test_a_file_in_the_way_of_any_share_is_named(room):
    for student in ("s98", "s99"):
        mine = room.folder / student / f"staff/{student}.html"
        mine.parent.mkdir(parents=True)
        mine.write_text("mine")
        outcome = room.run("report", "task", "-o", room.folder / student)
        assert outcome.status == 2 and f"{student}.html is in the way" in outcome.errors, outcome
        assert mine.read_text() == "mine" and not (room.folder / student / "index.html").exists()
