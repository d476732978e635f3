"""The packages, the manual page and the shells' completion."""

import json
import re
import shutil
import subprocess

import pytest
from classroom import RIGHT, Classroom
from courses import BUILD, PARGRADE, SOURCE, environment, pargrade
from serving import enrol, serving

COMPLETION = SOURCE / "packaging/completion"


def output_of(*words, **options):
    return subprocess.run(words, check=True, capture_output=True, text=True, **options)


def test_the_manual_page_has_every_command_and_flag():
    shown = output_of("man", "--warnings", "-l", BUILD / "share/man/man1/pargrade.1")
    commands = re.findall(r"^  ([a-z]+)  ", pargrade("--help").output, re.M)
    assert not shown.stderr and len(commands) > 20
    for command in commands:
        assert f"pargrade {command}" in shown.stdout
        for flag in re.findall(r"--[a-z-]+", pargrade(command, "--help").output):
            assert flag in shown.stdout


def in_bash(words):
    script = f"""source {COMPLETION}/pargrade.bash
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _pargrade "$1"; printf '%s\\n' "${{COMPREPLY[@]}}" """
    return ["bash", "-c", script, "bash", *words]


def in_zsh(words):
    script = f"""compadd() {{ print -l -- "${{(@P)2}}" }}; _files() {{ }}
        words=("${{(@q)@}}") CURRENT=$#; () {{ source {COMPLETION}/_pargrade }}"""
    return ["zsh", "-fc", script, "zsh", *words]


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("completed"))
    room.enrol(s1=RIGHT, s2=RIGHT, other=RIGHT)
    room.grade()
    return room


@pytest.mark.parametrize("shell", [in_bash, in_zsh])
@pytest.mark.parametrize(
    "words, expected",
    [
        (["ex"], ["extend", "excuse", "export"]),
        (["slurm"], []),
        (["new", "x", "--from", "tf-icf-"], ["tf-icf-spark", "tf-icf-mapreduce"]),
        (["new", "x", "--template", "c"], ["c", "c++", "cuda"]),
        (["export", "task", "-f", "c"], ["csv", "canvas"]),
        (["watch", "--executor", ""], ["local", "slurm"]),
        (["release", "--for", ""], ["plain", "canvas", "moodle"]),
        (["-C", "~/course", "export", "task", "--student", "s"], ["s1", "s2"]),
        (["grade", "--pre"], ["--preview"]),
        (["verify", "max"], ["max-pooling"]),
        (["-C", "course", "grade", "-j", "2", ""], ["task"]),
        (["-C", "course", "adjust", "task", "s1", "s"], ["s1", "s2"]),
        (["show", "--course", "course", "o"], ["other"]),
        (["-C", "course", "grade", "task", "--roster", ""], []),
    ],
)
def test_completion(room, shell, words, expected):
    settings = environment(HOME=room.folder)
    offered = output_of(*shell([PARGRADE, *words]), cwd=room.folder, env=settings).stdout
    assert sorted(offered.split()) == sorted(expected)


def test_tasks_says_what_this_machine_can_run(room):
    bundled = room.run("tasks", "--bundled", "--json").json["tasks"]
    assert [task["name"] for task in bundled] == sorted(
        path.parent.name for path in SOURCE.glob("scaffolds/*/task.yaml")
    )
    assert all(task["topic"] != task["title"] for task in bundled)
    pooling = next(task for task in bundled if task["name"] == "max-pooling")
    assert (pooling["needs"], pooling["here"]) == ("c++, mpi", "yes")
    without_mpi = room.run("tasks", "--bundled", env={"PARGRADE_MPI": room.folder}).output
    assert re.search(r"^max-pooling .* no$", without_mpi, re.M) and "mpicc" in without_mpi


def test_a_broken_task_hides_no_other(tmp_path):
    room = Classroom(tmp_path).write({"scaffolds/odd/task.yaml": json.dumps({"languge": "c"})})
    listed = room.run("tasks").output
    assert re.search(r"^odd .* broken\ntask .* yes$", listed, re.M) and "languge" in listed


@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="dpkg-dev is not installed")
def test_the_package_holds_a_working_installation(tmp_path):
    output_of("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path)
    [deb] = tmp_path.glob("*.deb")
    depends = output_of("dpkg-deb", "--field", deb, "Depends").stdout
    for name in (
        "bubblewrap",
        "libgit2",
        "libmicrohttpd",
        "libcurl",
        "libcjose",
        "codemirror",
        "katex",
    ):
        assert name in depends
    output_of("dpkg-deb", "--extract", deb, tmp_path / "deb")
    prefix, room = tmp_path / "deb/usr", Classroom(tmp_path)
    enrol(room, "one")
    for name in ("man/man1/pargrade.1", "doc/pargrade/copyright", "pargrade/schemas"):
        assert (prefix / "share" / name).exists()
    assert room.test(RIGHT, program=prefix / "bin/pargrade")["score"] == 10
    assert (prefix / "lib/systemd/system/pargrade@.service").exists()
    with serving(room, program=prefix / "bin/pargrade") as server:
        one = server.client("one")
        assets = re.findall(r'"(/assets/[^"]*)"', one.get("/tasks/task").text)
        assert any("codemirror" in path for path in assets)
        for path in (*assets, "/assets/katex/fonts/KaTeX_Main-Regular.woff2"):
            assert one.get(path).status == 200, path
