"""`new --solution` on programs as courses have them: with times, seeds and talking threads."""

import pytest
from courses import Course, write_files

TIMER = """#include <sys/time.h>
#ifdef _OPENMP
#include <omp.h>
#endif
#define GET_TIME(s) { struct timeval t; gettimeofday(&t, 0); s = t.tv_sec + t.tv_usec / 1e6; }
static double seconds(void) { double s; GET_TIME(s); return s; }
"""

# Every run of it prints the same times, as a quick solution does.
TIMED = """#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include "timer.h"
static void report(int took) { printf("square: %d\\n", took); }
// BEGIN STUDENT
int square(int n) { return n * n; }
// END STUDENT
int main(int argc, char **argv) {
    int n = atoi(argv[1]);
    double took = -seconds(), start, end;
    GET_TIME(start);
    int result = square(n);
    GET_TIME(end);
    took += seconds();
    report(result);
    printf("n = %d {it's} %*.1f s\\nresult: %d\\n", n, 5, took, result);
    fprintf(stdout, "Dauer (100%%): " "%.1f\\n", end - start);
    fprintf(stderr, "%d %f\\n", result, took);
}
"""

STREAMED = """#include <chrono>
#include <cstdio>
#include <iomanip>
#include <iostream>
#include <omp.h>
int main() {
    auto start = std::chrono::steady_clock::now();
#pragma omp parallel
    {
        int id = omp_get_thread_num();
        printf("thread %d\\n", id);
    }
    std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    std::cout << "answer " << 42 << std::endl << "took " << std::setw(9) << took.count() << '\\n';
}
"""


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path).write({"course.yaml": "{}"})


def new(course, name, source, *flags):
    write_files(course.folder, {name: source, "timer.h": TIMER})
    return course.run("new", "task", "--solution", course.folder / name, *flags)


def verdicts(course, name, source):
    write_files(course.folder, {name: source})
    return [run["verdict"] for run in course.test(course.folder / name)["runs"]]


def test_a_slower_answer_passes_and_a_wrong_one_does_not(course):
    made = new(course, "full.c", TIMED, "--args", "3")
    assert made.status == 0 and made.output.count("show a time") == 2, made
    assert "openmp" not in (course.root / "scaffolds/task/task.yaml").read_text()
    tests = course.root / "testcases/task/tests.yaml"
    visible, hidden = tests.read_text().split("\n\n")
    tests.write_text(visible + "\n" + hidden.replace("# ", "").replace("[3]", "[2]"))
    slow = "int square(int n) { usleep(120000); return n * n; }"
    assert verdicts(course, "slow.c", slow) == ["passed", "passed"]
    assert verdicts(course, "nine.c", "int square(int n) { return 9; }") == [
        "passed",
        "wrong_answer",
    ]
    assert tests.read_text().count("square") == tests.read_text().count("result") == 0


def test_threads_may_print_in_any_order(course):
    assert new(course, "full.cpp", STREAMED, "--threads", "2").status == 0
    tests = (course.root / "testcases/task/tests.yaml").read_text()
    assert "{table: expected.txt, any_order: true, ignore_lines: ['^took .+$']}" in tests


@pytest.mark.parametrize(
    "lines, said",
    [
        ("int rank = 1;\nsrand(time(NULL) * rank);", "this seed differs"),
        ("int n;\nstd::mt19937 draw(std::random_device{}());", "this seed differs"),
        ('double t = MPI_Wtime();\nprintf("sum %d in %f s\\n", sum, t);', "a line of its own"),
        (
            "double t = MPI_Wtime(), most; MPI_Reduce(&t, &most, 1, MPI_DOUBLE, MPI_MAX, 0, all);\n"
            'printf("%f\\n", most);',
            "with a label",
        ),
    ],
)
def test_what_no_test_could_check_is_refused_by_its_line(course, lines, said):
    refused = new(course, "full.cpp", f"int main() {{\n{lines}\n}}\n")
    assert refused.status == 2 and "full.cpp:3: " in refused.errors and said in refused.errors
    assert not (course.root / "scaffolds/task").exists()
