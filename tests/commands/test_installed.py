"""An installation that was moved, used from elsewhere, also by an ordinary user."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from classroom import RIGHT, TESTS, WRONG, Classroom
from courses import BUILD, pargrade

NOBODY = 65534
ORDINARY = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}


@pytest.fixture(scope="module")
def top():
    """Unlike pytest's own folders, every user may enter it."""
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o755)
        yield Path(name)


@pytest.fixture(scope="module")
def program(top):
    install = ["cmake", "--install", BUILD, "--prefix", top / "first"]
    subprocess.run(install, check=True, stdout=subprocess.DEVNULL)
    prefix = (top / "first").rename(top / "moved here")
    (top / "link").symlink_to(prefix / "bin/pargrade")
    return top / "link"


@pytest.fixture
def room(top, request):
    return Classroom(top / request.node.name)


def home_for(room):
    home = room.folder / "home"
    home.mkdir()
    home.chmod(0o777)
    return {"HOME": home, "XDG_CACHE_HOME": None, "TMPDIR": home}


def contents(folder):
    return sorted(folder.rglob("*"))


def test_nothing_installed_leads_back_to_the_checkout(program):
    prefix = program.resolve().parents[1]
    outside = [path for path in contents(prefix) if prefix not in path.resolve().parents]
    assert outside == [prefix / "share/pargrade/javascript"]
    assert outside[0].resolve() == Path("/usr/share/javascript")


def test_the_bundled_tasks_serve_outside_any_course(program, room):
    prefix = program.resolve().parents[1]
    before = contents(prefix)
    options = {"program": program, "cwd": room.folder}
    outcome = pargrade("test", "derivative", room.hand_in({"README.md": ""}), "--json", **options)
    assert (outcome.status, outcome.json["verdict"]) == (1, "missing")
    assert "bundled tasks" in outcome.errors and contents(prefix) == before


@pytest.mark.parametrize("user", [{}, ORDINARY], ids=["this-user", "ordinary-user"])
def test_a_class_is_graded(program, room, user):
    room.enrol(one=RIGHT)
    room.root.chmod(0o777)
    options = {"program": program, "cwd": "/", "env": home_for(room), **user}
    assert "10/10" in room.grade(**options).output
    assert "one,,10,10,passed" in room.run("export", "task", **options).output


def test_a_course_that_cannot_be_written_serves_for_test_but_not_for_grade(program, room):
    room.enrol(one=RIGHT)
    room.root.chmod(0o555)
    settings = home_for(room)
    options = {"program": program, "cwd": "/", "env": settings, **ORDINARY}
    assert room.test(RIGHT, **options)["score"] == 10
    assert "Permission denied" in room.grade(status=3, **options).errors
    assert not room.state.exists()
    shutil.rmtree(settings["HOME"] / ".cache")
    assert room.test(RIGHT, **{**options, "env": {**settings, "HOME": None}})["score"] == 10
    assert contents(settings["TMPDIR"]) == []


def test_a_state_that_cannot_be_written_can_be_exported(program, room):
    room.enrol(one=RIGHT)
    room.grade()
    subprocess.run(["chmod", "-R", "a+rX,a-w", room.state], check=True)
    options = {"program": program, "env": home_for(room), **ORDINARY}
    assert "one,,10,10,passed" in room.run("export", "task", **options).output
    assert ".pargrade" in room.grade(status=3, **options).errors
    assert room.test(RIGHT, **options)["score"] == 10


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as two users")
def test_two_graders_share_a_course(program, room):
    room.enrol(one=RIGHT)
    os.chown(room.root, -1, NOBODY)
    room.root.chmod(0o2775)
    options = {"program": program, "cwd": "/", "env": home_for(room), "umask": 0o002}
    room.grade(**options, **ORDINARY)
    room.enrol(two=WRONG)
    room.set_task([{**TESTS[0], "args": ["anew"]}])
    room.grade(**options, **{**ORDINARY, "user": NOBODY - 1})
    assert room.column("score") == {"one": 10, "two": 0}
    for folder in room.state.glob("cache/*"):
        os.chown(folder, 0, 0)
        folder.chmod(0o700)
    assert "neither read nor replaced" in room.grade(status=3, **options, **ORDINARY).output


def test_the_manuals_links_out_of_its_folder_hold(program):
    manual = program.resolve().parents[1] / "share/doc/pargrade"
    assert (manual / "LICENSE").is_file()
    assert (manual / "scaffolds/max-pooling/README.md").is_file()
