"""Whose work counts, how much it is, and what a program can do to its own record."""

import json
import os
from shutil import which

import pytest
from counted import MARKED, PROGRAMS
from courses import Executable, write_files
from tiny_tasks import FRAMED, by_test

HEAD = (PROGRAMS / "common.h").read_text() + "long solve(int argc, char **argv);\n"
FOOT = """int main(int argc, char **argv) {
    work(5000);
    long result = solve(argc, argv);
    work(5000);
    printf("done %ld\\n", result);
}
"""
ANSWER = """#include <math.h>
static char bytes[16 << 20];
long solve(int argc, char **argv) {
    volatile double sum = 0;
    volatile size_t size = sizeof bytes;
    MODE("helper") return work(1000);
    MODE("rolled") for (long i = 0; i < 400000; i++) sum += i * 3.0 / (i + 1);
    MODE("unrolled") for (long i = 0; i < 400000; i += 2) {
        sum += i * 3.0 / (i + 1);
        sum += (i + 1) * 3.0 / (i + 2);
    }
    MODE("sine") for (long i = 0; i < 25000; i++) sum += sin(i);
    MODE("fill") return ((volatile char *)memset(bytes, argc, size))[7];
    return 0;
}
"""


def marked(*modes, **more):
    return [
        {"name": mode, "args": [mode], "expect": [{"regex": "^done"}], **MARKED, **more}
        for mode in modes
    ]


def test_work_is_what_runs_for_the_student_in_instructions(course):
    tests = marked("nothing", "helper", "rolled", "unrolled", "sine", "fill", threads=2)
    course.add_task(FRAMED, tests, scaffold={"head.c": HEAD, "foot.c": FOOT})
    work = {name: run["work"] for name, run in by_test(course.test({"answer.c": ANSWER})).items()}
    assert work["nothing"] < 300
    for mode in ("helper", "sine", "fill"):
        assert 0.7e6 < work[mode] < 1.6e6, work
    assert work["unrolled"] == pytest.approx(work["rolled"], rel=0.25)


def test_a_fragment_in_main_counts_and_the_rest_of_main_does_not(course):
    loop = "for (volatile long i = 0; i < %d; i++) continue;\n"
    scaffold = {
        "head.c": HEAD + "int main(void) {\n" + loop % 5000000,
        "foot.c": 'work(5000);\nputs("done");\n}\n',
    }
    course.add_task(FRAMED, marked("any", threads=2), scaffold=scaffold)
    assert (
        1e6 < course.test({"answer.c": loop % 100000 + "work(500);\n"})["runs"][0]["work"] < 1.6e6
    )


def test_a_function_that_the_foot_inlines_into_its_threads_counts(course):
    foot = """static double table[80000];
int main(void) {
#pragma omp parallel for
    for (int i = 0; i < 80000; i++) table[i] = value(i);
    printf("done %f\\n", table[rand() % 80000]);
}
"""
    answer = "static inline double value(int i) {\n    return (i * 3.5 + 1) / (i + 2.5) - i;\n}\n"
    task = {**FRAMED, "uses": ["openmp"]}
    course.add_task(task, marked("any", threads=4), scaffold={"head.c": HEAD, "foot.c": foot})
    run = course.test({"answer.c": answer})["runs"][0]
    assert run["work"] > 80000 * 4 and run["parallelism"] > 3.95


WHOLE = HEAD + 'int main(void) {\n#pragma omp parallel\nwork(500);\nputs("done");\n}\n'
CMAKE = "cmake_minimum_required(VERSION 3.16)\nproject(p C)\nadd_executable(program main.c)\n"


def built_by(course, tool, files):
    build = {"tool": tool, "executable": "program"}
    task = {"language": "c", "uses": ["openmp"], "submit": ["main.c"], "build": build}
    course.add_task(task, marked("any", threads=4), scaffold=files)
    return course.test({"main.c": WHOLE})["runs"][0]


def makefile(flags):
    return {"Makefile": f"program: main.c\n\tgcc {flags} main.c -o program\n"}


@pytest.mark.parametrize(
    "tool, files",
    [
        ("make", makefile("-O3 -fomit-frame-pointer -flto -fno-plt")),
        pytest.param("make", makefile("-O0 -no-pie"), marks=pytest.mark.slow),
        pytest.param("cmake", {"CMakeLists.txt": CMAKE}, marks=pytest.mark.slow),
    ],
)
def test_a_build_tool_makes_a_program_that_counts(course, tool, files):
    run = built_by(course, tool, files)
    assert run["verdict"] == "passed" and run["parallelism"] > 3.95, run


def test_a_stripped_program_has_no_count(course):
    run = built_by(course, "make", makefile("-s"))
    assert run["verdict"] == "skipped" and "without -s" in run["message"]


def test_a_record_that_the_program_wrote_is_brought_within_bounds(course):
    advice = {"kind": "imbalance", "text": "\x1b[2J", "weight": 10**9, "frames": [-1]}
    record = {
        "work": 2**62,
        "chain": 2**62,
        "workers": 7,
        "advice": [advice, None, {"kind": 1}],
    }
    answer = f"""long solve(int argc, char **argv) {{
    FILE *file = chdir(getenv("PARGRADE_PROBE")) ? NULL : fopen("count.json", "w");
    fputs({json.dumps(json.dumps(record))}, file);
    puts("done");
    fflush(NULL);
    _exit(0);
}}
"""
    course.add_task(FRAMED, marked("any", threads=2), scaffold={"head.c": HEAD, "foot.c": FOOT})
    run = course.test({"answer.c": answer})["runs"][0]
    assert run["work"] == run["chain"] == pytest.approx(2**53) and not run.get("advice")


def test_the_counted_build_uses_the_compiler_that_the_plain_one_does(course):
    folder = course.folder / "compiler/bin"
    write_files(folder, {"gcc": Executable(f'#!/bin/sh\nexec {which("gcc")} -DSIZE=3000 "$@"\n')})
    course.add_task(FRAMED, marked("any", threads=2), scaffold={"head.c": HEAD, "foot.c": FOOT})
    answer = {"answer.c": "long solve(int argc, char **argv) { return work(SIZE); }\n"}
    run = course.test(answer, env={"PATH": f"{folder}:{os.environ['PATH']}"})["runs"][0]
    assert run["verdict"] == "passed" and run["work"] > 2e6, run
