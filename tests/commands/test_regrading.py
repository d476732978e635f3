"""A regrade compares only what has changed, and never shows an outdated comparison."""

import re
import subprocess

import pytest
from classroom import RIGHT, WRONG
from courses import BUILD, PARGRADE, Executable, Link, write_files


def expect(room, table, **options):
    room.set_task([{"name": "twice", "points": 9, "expect": [{"table": "t.txt", **options}]}])
    room.write({"testcases/task/t.txt": table})


def regrade(room):
    """What each has earned, though it is held when nobody passes."""
    assert room.run("grade", "task").status in (0, 3)
    return tuple(runs[0]["score"] for runs in room.column("runs").values())


@pytest.fixture
def graded(room):
    expect(room, "42\n")
    room.enrol(right=RIGHT, wrong=WRONG)
    room.grade()
    return room


def test_an_output_is_compared_once(graded):
    assert len(graded.comparisons()) == 2
    expect(graded, "42 1 2\n", partial=True)
    assert regrade(graded) == (3, 0)
    before = graded.comparisons(), graded.column("runs")
    assert regrade(graded) == (3, 0)
    assert (graded.comparisons(), graded.column("runs")) == before


def test_whatever_decides_a_comparison_has_it_made_again(graded):
    for table, options, right, wrong in [
        ("21\n", {}, 0, 9),
        ("22\n", {}, 0, 0),
        ("22\n", {"tolerance": 0.1}, 0, 9),
        ("42 1 2\n", {}, 0, 0),
        ("42 1 2\n", {"partial": True}, 3, 0),
        ("42\n", {}, 9, 0),
    ]:
        expect(graded, table, **options)
        assert regrade(graded) == (right, wrong)


def test_another_build_of_pargrade_compares_again(graded, tmp_path):
    notes = subprocess.run(["readelf", "-n", PARGRADE], check=True, capture_output=True).stdout
    build_id = bytes.fromhex(re.search(rb"Build ID: (\w+)", notes)[1].decode())
    links = {name: Link(BUILD / name) for name in ("libexec", "share")}
    other = write_files(tmp_path / "other", {**links, "bin/pargrade": Executable("")})
    (other / "bin/pargrade").write_bytes(PARGRADE.read_bytes().replace(build_id, build_id[::-1]))
    graded.grade(program=other / "bin/pargrade")
    assert len(graded.comparisons()) == 4


def test_a_damaged_comparison_is_made_again(graded):
    before = graded.comparisons(), graded.column("runs")
    graded.sql("UPDATE comparisons SET facts = replace(facts, 'false', 'true')")
    graded.grade()
    assert graded.comparisons() != before[0] and graded.column("runs") == before[1]
