"""`test --watch` and `test --keep`."""

import json
import os
import re
import select
import shutil
import signal
import subprocess

import pytest
from courses import PARGRADE, SOURCE, environment, pargrade, write_files
from kit_tasks import RIGHT, WRONG, add_plain, make_kit, self_test, shell
from tiny_tasks import WHOLE_MPI_PROGRAM, mpi_program

CRASHES = "int twice(int n) {\n    return *(volatile int *)0 = n;\n}\n"
HANGS = "#include <unistd.h>\nint twice(int n) { return pause(); }\n"


def line_of(stream):
    assert select.select([stream], [], [], 120)[0], "nothing was printed"
    return stream.readline().decode()


def save_by_renaming(path, text):
    path.with_name("4913").write_text(text)
    os.replace(path.with_name("4913"), path)


@pytest.mark.parametrize("operands", [[], ["answer.c"]])
def test_watch_follows_saves(course, operands):
    kit = make_kit(add_plain(course, timeout="1h"))
    watch = subprocess.Popen(
        [PARGRADE, "test", "--watch", "--json", *operands],
        cwd=kit,
        env=environment(),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        bufsize=0,
    )

    def verdict():
        result = json.loads(line_of(watch.stdout))
        while "waiting" not in line_of(watch.stderr):
            pass
        return result["verdict"]

    try:
        assert verdict() == "wrong_answer"
        write_files(kit, {"notes.txt": "no part of the answer"})
        save_by_renaming(kit / "answer.c", HANGS)
        assert "testing" in line_of(watch.stderr)
        (kit / "answer.c").write_text(RIGHT)
        assert verdict() == "passed"
        save_by_renaming(kit / "answer.c", WRONG)
        assert verdict() == "wrong_answer"
        watch.send_signal(signal.SIGINT)
        assert watch.communicate(timeout=60) == (b"", b"")
        assert watch.returncode == -signal.SIGINT
    finally:
        watch.kill()


@pytest.mark.parametrize(
    "words, complaint",
    [(["x.c", "--keep"], "leave out --keep"), (["file:///nowhere"], "not a URL")],
)
def test_what_cannot_be_watched(course, words, complaint):
    write_files(course.folder, {"x.c": RIGHT})
    refused = add_plain(course).run("test", "task", *words, "--watch", cwd=course.folder)
    assert refused.status == 2 and complaint in refused.errors


@pytest.mark.parametrize("build", [None, {"tool": "make", "target": "prog"}])
def test_what_keep_prints_can_be_pasted(course, build):
    tests = [
        {"name": "made", "generate": "gen.sh", "args": ["it's here"], "expect": []},
        {"name": "secret", "hidden": True, "stdin": "given.in", "expect": []},
    ]
    add_plain(
        course,
        tests,
        scaffold={"Makefile": "prog:\n\t$(CC) answer.c -o prog\n"},
        testcases={"gen.sh": 'echo 35 >"it\'s here"'},
        reference={"two.c": "int two(void) { return 2; }"},
        library="two.c",
        build=build,
    )
    home = write_files(
        course.folder / "it's $HOME",
        {"a.c": "int two(void);\nint twice(int n) { return two() * n; }"},
    )
    text = course.run("test", "task", "a.c", "--keep", cwd=home).output
    pasted = shell(text[text.index("# build") : text.index("# gdb")], cwd="/")
    assert (pasted.stdout, pasted.stderr) == ("70\n", "")
    assert not list(home.glob("debug.pargrade/*/run-2*"))


@pytest.mark.skipif(not shutil.which("gdb"), reason="no gdb")
def test_gdb_shows_the_students_own_line(course):
    kit = write_files(make_kit(add_plain(course)), {"answer.c": CRASHES})
    (kept,) = self_test(kit, "--keep")["kept"]
    debugged = shell(f"{kept['gdb_build']} && {kept['runs'][0]['gdb']}")
    if "ptrace" in debugged.stderr:
        pytest.skip("this machine allows no debugger")
    assert "2\t    return *(volatile int *)0 = n;" in debugged.stdout


def test_the_kept_mpirun_command_gives_rank_0_its_input(course):
    body = 'char word[9] = "";\nif (rank == 0 && scanf("%8s", word)) '
    body += 'printf("%d %s %s\\n", ranks, word, argv[1]);'
    test = {"name": "a", "ranks": [2, 3], "stdin": "in", "args": [":"], "expect": []}
    course.add_task(WHOLE_MPI_PROGRAM, [test], testcases={"in": "hello"})
    result = course.test({"main.c": mpi_program(body)}, "--keep", "-n3", cwd=course.folder)
    (kept,) = result["kept"]
    (run,) = kept["runs"]
    assert "mpirun" in run["command"]
    assert shell(f"{kept['build']} && {run['command']}").stdout == "3 hello :\n"


@pytest.mark.slow
@pytest.mark.parametrize("task", sorted(path.name for path in (SOURCE / "scaffolds").iterdir()))
def test_the_kept_commands_of_a_bundled_task_work(tmp_path, task):
    words = ["test", task, SOURCE / "reference" / task, "--keep", "--visible", "--emulate"]
    answers = [path for path in words[2].iterdir() if path.is_file()]
    words[2] = write_files(tmp_path / "answer", {path.name: path.read_bytes() for path in answers})
    result = pargrade(*words, "--json", cwd=tmp_path).json
    if result["verdict"] == "skipped" and "pargrade-frameworks" in result["message"]:
        pytest.skip("scripts/frameworks installs what this needs")
    assert result["kept"], result
    for kept in result["kept"]:
        done = shell(f"{kept['build']} && {kept['runs'][0]['command']}")
        assert done.returncode == 0, done.stderr


PYTHON = """import os, sys
sys.stdout.write(os.environ['RANK'] + sys.stdin.read() + os.environ['MASTER_PORT'] + '\\n')
"""
JAVA = "class Main { public static void main(String[] w) { System.out.println(w[0]); } }\n"


@pytest.mark.parametrize(
    "task, source, printed",
    [
        ({"language": "python", "uses": ["workers"], "submit": "main.py"}, PYTHON, r"0in\d+ 1\d+"),
        pytest.param(
            {"language": "java", "submit": "Main.java"}, JAVA, "x", marks=pytest.mark.slow
        ),
    ],
)
def test_kits_and_kept_commands_of_hosted_languages(course, task, source, printed):
    if task["language"] == "java" and not shutil.which("javac"):
        pytest.skip("no Java")
    answer = {task["submit"]: source}
    test = {"name": "a", "ranks": 1 + ("uses" in task), "stdin": "in", "args": "x", "expect": []}
    course.add_task(task, [test], testcases={"in": "in"}, reference=answer)
    result = self_test(write_files(make_kit(course), answer), "--keep")
    assert (result["status"], result["score"], result["hidden_points"]) == (0, 1, 0)
    (kept,) = result["kept"]
    done = shell(f"{kept['build']} && {kept['runs'][0]['command']}")
    assert re.fullmatch(printed, " ".join(sorted(done.stdout.split()))), done
