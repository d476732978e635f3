"""Faulty programs, and correct ones that are easy to accuse, through the real command."""

import os
import pwd
import re
import shutil
import tempfile
from pathlib import Path

import pytest
from courses import BUILD, OPEN_MPI_5, needs_open_mpi_5
from suite_programs import PROGRAMS


def cases(programs):
    return [
        pytest.param(
            program,
            id=f"{program.path.parent.name}/{program.path.name}",
            marks=[pytest.mark.slow] * ("slow" in program.declared("also")),
        )
        for program in programs
    ]


def check(program, course, **options):
    result = course.test({program.answer: program.text}, **options)
    run = result["runs"][0] if result["runs"] else result
    feedback = "\n".join([run["message"], *run.get("warnings", [])])
    assert [result["verdict"]] == program.declared("expect"), feedback
    for pattern in program.patterns():
        assert re.search(pattern, feedback), feedback
    assert not re.search("mpirun|prterun|-----", feedback)


def test_the_suite_is_whole():
    correct = [program for program in PROGRAMS if program.is_correct]
    assert len(correct) >= 20 and len(PROGRAMS) - len(correct) >= 30
    assert all(program.declared("expect") == ["passed"] for program in correct)


@pytest.mark.parametrize("program", cases(PROGRAMS))
def test_verdict(program, tmp_path):
    check(program, program.course(tmp_path))


@needs_open_mpi_5
@pytest.mark.parametrize("program", cases(p for p in PROGRAMS if "openmpi5" in p.declared("also")))
def test_verdict_on_open_mpi_5(program, tmp_path):
    check(program, program.course(tmp_path), env={"PARGRADE_MPI": OPEN_MPI_5})


@pytest.fixture(scope="module")
def home():
    """An ordinary user's folder with a copy of pargrade, since root's may be out of reach."""
    with tempfile.TemporaryDirectory() as name:
        for part in ("bin", "libexec", "share"):
            shutil.copytree(
                BUILD / part, Path(name, part), ignore=shutil.ignore_patterns("javascript")
            )
        shutil.chown(name, "nobody")
        yield Path(name)


@pytest.mark.skipif(os.getuid() != 0, reason="test_verdict already runs as an ordinary user")
@pytest.mark.parametrize("program", cases(PROGRAMS))
def test_verdict_as_an_ordinary_user(program, home):
    user = pwd.getpwnam("nobody")
    course = program.course(home / program.path.name)
    os.chown(course.root, user.pw_uid, user.pw_gid)
    check(
        program,
        course,
        executable=home / "bin" / "pargrade",
        cwd=home,
        env={"HOME": home, "XDG_CACHE_HOME": home / "cache", "TMPDIR": None},
        user=user.pw_uid,
        group=user.pw_gid,
        extra_groups=[],
    )
