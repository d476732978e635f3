"""`record`."""

import os
import pty
import subprocess

import pytest
from courses import PARGRADE, Course, environment

# Prints its arguments, one a line; a few of them do something else.
ECHO = r"""
#include <stdio.h>
#include <string.h>
#include <time.h>
int main(int argc, char **argv) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    for (int i = 1; i < argc; i++)
        if (!strcmp(argv[i], "fail"))
            return 1;
        else if (!strcmp(argv[i], "time"))
            printf("took %ld\n", now.tv_nsec);
        else if (!strcmp(argv[i], "file"))
            fputs("in a file\n", fopen("out.dat", "w"));
        else if (!strcmp(argv[i], "braces"))
            puts("{{1,2},{3,4}}");
        else
            puts(argv[i]);
}
"""


def check(name, args, *expect, **more):
    return {
        "name": name,
        "args": args,
        "expect": list(expect) or [{"table": f"{name}.txt"}],
        **more,
    }


def echo_course(tmp_path, tests, files=None, language="c", submit="a.c"):
    task = {"language": language, "submit": submit}
    return Course(tmp_path).add_task(task, tests, testcases=files, reference={submit: ECHO})


def tables(course):
    folder = course.root / "testcases/task"
    paths = (path for path in folder.rglob("*") if path.is_file() and path.name != "tests.yaml")
    return {str(path.relative_to(folder)): path.read_bytes().decode() for path in paths}


def test_differences_are_shown_and_only_then_written(tmp_path):
    kept = "\ufeff1.001  2\r\ntook {{\\d+}}\r\n"
    before = {"kept.txt": kept, "stale.txt": "same\nold\n{{.*}}\n"}
    tests = [
        check("kept", ["1 2", "time"], {"table": "kept.txt", "tolerance": 0.01}),
        check("stale", ["same", "new", "x"]),
        check("absent", ["{n}"], {"text": "sub/{n}.txt"}, params={"n": [1, 2]}),
        check("written", ["file"], {"file": "out.dat", "table": "out.txt"}),
    ]
    course = echo_course(tmp_path, tests, before)
    assert course.run("verify").status == 2
    shown = course.run("record", "task")
    assert shown.status == 1 and tables(course) == before
    assert "    - old\n    - {{.*}}\n    + new\n    + x\n" in shown.output
    assert shown.output.count("{{pattern}} cells would be lost") == 1
    assert course.run("record", "task", "--yes").status == 0
    assert tables(course) == {
        "kept.txt": kept,
        "stale.txt": "same\nnew\nx\n",
        "sub/1.txt": "1\n",
        "sub/2.txt": "2\n",
        "out.txt": "in a file\n",
    }
    assert course.run("verify").status == 0
    again = course.run("record", "task")
    assert again.status == 0 and "Nothing to write" in again.output


@pytest.mark.parametrize("typed, after", [(b"y\n", {"a.txt": "1\n"}), (b"\n", {}), (b"\x04", {})])
def test_a_terminal_is_asked(tmp_path, typed, after):
    course = echo_course(tmp_path, [check("a", ["1"])])
    user, terminal = pty.openpty()
    os.write(user, typed)
    words = [PARGRADE, "-C", course.root, "record", "task"]
    done = subprocess.run(words, stdin=terminal, stdout=terminal, env=environment(), timeout=600)
    os.close(terminal)
    shown = b""
    while b"Write 1 file? [y/N]" not in shown:
        shown += os.read(user, 4096)
    os.close(user)
    assert (done.returncode, tables(course)) == (0 if after else 1, after)


def test_only_one_test(tmp_path):
    tests = [check("a", ["1"]), check("b", ["fail"]), check("c", ["2"]), check("d", ["3"])]
    tests[3]["expect"] = tests[2]["expect"]
    course = echo_course(tmp_path, tests)
    assert course.run("record", "task", "--only", "a", "--yes").status == 0
    assert '"c" and "d" share it' in course.run("record", "task", "--only", "c", "-y").output
    assert tables(course) == {"a.txt": "1\n"}
    assert "it has a, b, c, d" in course.run("record", "task", "--only", "e").errors


@pytest.mark.parametrize(
    "test, said",
    [
        (check("b", ["fail"]), "the reference fails:\n  b: runtime error"),
        (check("b", ["1"], {"table": "b.txt"}, {"regex": "^2$"}), "b: wrong answer"),
        (check("b", ["1"], {"table": "b.txt", "file": "out.dat"}), "did not write out.dat"),
        (check("b", ["time"]), 'different things when "b" is run twice'),
        (check("b", ["{n}"], params={"n": [1, 2]}), '"b, n=1" and "b, n=2" share it'),
        (check("b", ["braces"]), "would not match itself"),
        (check("b", ["1"], {"table": "in.txt"}, stdin="in.txt"), 'also the input of "b"'),
    ],
)
def test_a_refusal_writes_nothing_at_all(tmp_path, test, said):
    course = echo_course(tmp_path, [check("a", ["1"]), test], {"in.txt": "0\n"})
    outcome = course.run("record", "task", "--yes")
    assert outcome.status == 1 and said in outcome.output, outcome
    assert tables(course) == {"in.txt": "0\n"}


def test_what_the_test_ignores_may_vary(tmp_path):
    test = check("a", ["1", "time"], {"table": "a.txt", "ignore_lines": "^took"})
    course = echo_course(tmp_path, [test])
    assert course.run("record", "task", "--yes").status == 0
    assert course.run("verify").status == 0


def test_a_linked_table_stays_a_link(tmp_path):
    course = echo_course(tmp_path, [check("a", ["1"])]).write({"common.txt": "0\n"})
    (course.root / "testcases/task/a.txt").symlink_to("../../common.txt")
    assert course.run("record", "task", "--yes").status == 0
    assert (course.root / "common.txt").read_text() == "1\n"


def test_doubtful_output_has_a_warning(tmp_path):
    tests = [check("a", ["{seed}"]), check("b", [])]
    course = echo_course(tmp_path, tests, language="cuda", submit="a.cu")
    shown = course.run("record", "task", "--emulate", "--yes").output
    assert shown.count("emulated on the CPU") == 2
    assert shown.count("takes {seed}") == shown.count("prints nothing") == 1


def test_runs_that_this_machine_cannot_do_record_nothing(tmp_path):
    course = echo_course(tmp_path, [check("a", ["1"])], language="cuda", submit="a.cu")
    course.write({"reference/task/a.cu": "#include <cuda/std/span>\n" + ECHO})
    outcome = course.run("record", "task", "--emulate", "--yes")
    assert outcome.status == 3 and "not run: a: " in outcome.output, outcome
    assert tables(course) == {}


def test_a_task_without_a_reference(tmp_path):
    course = Course(tmp_path).add_task({"language": "c", "submit": "a.c"}, [check("a", [])])
    outcome = course.run("record", "task")
    assert outcome.status == 2 and "put a solution in reference/task/a.c" in outcome.errors
