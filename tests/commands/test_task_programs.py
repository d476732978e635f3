"""Generators, checkers and the secret seed."""

import re

import pytest
from courses import Course
from tiny_tasks import ECHO, WHOLE_PROGRAM, assert_verdict, by_test, printing, program

# Each accepts a divisor of the input that is not the answer file's number or below.
CHECKERS = {
    "check.c": '#include "codes.h"\n'
    + program(
        """int number, least, got;
        char path[200];
        fscanf(fopen(argv[1], "r"), "%d", &number);
        fscanf(fopen(argv[2], "r"), "%d", &least);
        if (scanf("%d", &got) == 1 && got > least && number % got == 0) return ACCEPT;
        sprintf(path, "%steammessage.txt", argv[3]);
        fprintf(fopen(path, "w"), "%s %d", argv[4], got);
        return REJECT;"""
    ),
    "check.py": """import sys
number, least, got = int(open(sys.argv[1]).read()), int(open(sys.argv[2]).read()), int(input())
if got > least and number % got == 0:
    sys.exit(42)
open(sys.argv[3] + "judgemessage.txt", "w").write(f"{sys.argv[4]} {got}")
sys.exit(43)
""",
    "check.sh": """read got
((got > $(cat "$2") && $(cat "$1") % got == 0)) && exit 42
echo "$4 $got" >"$3/teammessage.txt"
exit 43
""",
}
CHECKERS["saved-on-windows.sh"] = "\ufeff" + CHECKERS["check.sh"].replace("\n", "\r\n")

# Each prints its seed, and expects it back.
GENERATORS = {
    "gen.c": program('puts(argv[1]); fputs(argv[1], fopen("expected/out.txt", "w"));'),
    "gen.cpp": "#include <cstdio>\nint main(int, char **argv) {\n"
    'std::puts(argv[1]); std::fputs(argv[1], std::fopen("expected/out.txt", "w")); }',
    "random.py": "import random, sys\nrandom.seed(1)\nprint(sys.argv[1])\n"
    "print(sys.argv[1], file=open('expected/out.txt', 'w'))",
    "gen.sh": 'echo "$1" | tee expected/out.txt',
}
GENERATED = {"table": "out.txt", "generated": True}


@pytest.mark.parametrize("name", CHECKERS)
def test_a_checker_decides(course, name):
    checker = {"program": name, "args": ["no use:"]}
    expect = {"checker": checker, "answer": "least.txt"}
    tests = [{"name": "divisor", "params": {"n": [15, 16]}, "stdin": "{n}.in", "expect": expect}]
    files = {"15.in": "15\n", "16.in": "16\n", "least.txt": "1\n", name: CHECKERS[name]}
    course.add_task(WHOLE_PROGRAM, tests, testcases=files)
    course.write({"testcases/task/codes.h": "enum { ACCEPT = 42, REJECT = 43 };"})
    accepted, rejected = course.test({"main.c": printing("5")})["runs"]
    assert_verdict(accepted, "passed")
    assert_verdict(rejected, "wrong_answer", "no use: 5")


def test_a_checker_reads_a_written_file_the_inputs_and_the_references_answer(course):
    expect = {"checker": "check.sh", "answer": "reference", "file": "out.txt"}
    files = {
        "check.sh": '[[ $(cat - "$2" data.txt) = [ab]bc ]] && exit 42; exit 43',
        "data.txt": "c",
    }
    writing = 'fputs("{}", fopen("out.txt", "w"));'.format
    tests = [{"name": "file", "files": "data.txt", "expect": expect}]
    reference = {"main.c": program(writing("b"))}
    course.add_task(WHOLE_PROGRAM, tests, testcases=files, reference=reference)
    assert_verdict(course.test({"main.c": program(writing("a"))}), "passed")
    rejected = course.test({"main.c": program(writing("x"))})
    assert_verdict(rejected, "wrong_answer", "the checker rejected it")


FAULTY_CHECKERS = {
    "zero.sh": ("exit 0", "exit code 0"),
    "killed.sh": ("kill -KILL $$", "signal 9"),
    "raises.py": ("import sys\nprint('noise' * 999, file=sys.stderr)\n1 / 0", "ZeroDivisionError"),
    "broken.c": ("int main(void) { return }", "broken.c:1"),
}


def test_a_failing_checker_is_not_the_students_fault(course):
    tests = [{"name": name, "expect": {"checker": name}} for name in FAULTY_CHECKERS]
    tests.append({"name": "wrong anyway", "expect": [{"checker": "zero.sh"}, {"regex": "other"}]})
    files = {name: source for name, (source, _) in FAULTY_CHECKERS.items()}
    result = course.add_task(WHOLE_PROGRAM, tests, testcases=files).test({"main.c": printing("1")})
    runs = by_test(result)
    for name, (_, cause) in FAULTY_CHECKERS.items():
        assert_verdict(runs[name], "internal_error", name, cause)
    assert_verdict(runs["wrong anyway"], "wrong_answer")
    assert result["score"] is None


def test_a_crash_counts_even_if_the_checker_cannot_read_what_it_left(course):
    tests = [{"name": "number", "expect": {"checker": "check.py"}}]
    course.add_task(WHOLE_PROGRAM, tests, testcases={"check.py": "int(input())"})
    assert_verdict(course.test({"main.c": program("abort();")}), "runtime_error")


def test_generators_give_input_and_expectation(course):
    tests = [{"name": name, "generate": name, "expect": GENERATED} for name in GENERATORS]
    course.add_task(WHOLE_PROGRAM, tests, testcases=GENERATORS)
    assert_verdict(course.test({"main.c": ECHO}), "passed")


def test_the_program_sees_generated_files_but_not_the_expected_ones(course):
    generator = "mkdir data; echo 7 >data/in.txt; echo 7 >expected/out.txt; echo unused"
    tests = [{"name": "files", "generate": "gen.sh", "stdin": "empty", "expect": GENERATED}]
    course.add_task(WHOLE_PROGRAM, tests, testcases={"gen.sh": generator, "empty": ""})
    looks_around = 'return system("cat - data/in.txt; find .. -name out.txt");'
    assert_verdict(course.test({"main.c": program(looks_around)}), "passed")


def seeded_course(folder):
    tests = [{"name": name, "generate": "gen.sh", "expect": GENERATED} for name in "ab"]
    return Course(folder).add_task(WHOLE_PROGRAM, tests, testcases=GENERATORS)


def seeds_of(course):
    runs = course.test({"main.c": printing("x")})["runs"]
    return [re.search(r"expected (\d+)", run["message"])[1] for run in runs]


def test_the_seed_stays_within_a_course_and_differs_between_courses(tmp_path):
    home, staff = seeded_course(tmp_path / "home"), seeded_course(tmp_path / "staff")
    seeds = seeds_of(home)
    home.write({"testcases/task/gen.sh": "# edited\n" + GENERATORS["gen.sh"]})
    assert seeds_of(home) == seeds
    assert len({*seeds, *seeds_of(staff)}) == 4
    known_answer = {"main.c": printing(seeds[0])}
    assert_verdict(home.test(known_answer)["runs"][0], "passed")
    assert_verdict(staff.test(known_answer)["runs"][0], "wrong_answer")


def test_the_program_and_the_generator_get_the_same_seed(course):
    tests = [{"name": "seed", "generate": "gen.sh", "args": ["{seed}"], "expect": GENERATED}]
    course.add_task(WHOLE_PROGRAM, tests, testcases=GENERATORS)
    assert_verdict(course.test({"main.c": program("puts(argv[1]);")}), "passed")


FAULTY_GENERATORS = {
    "fails.sh": ("echo 1 >expected/out.txt; echo no luck >&2; exit 1", "no luck"),
    "forgets.sh": ("echo 1", "did not write expected/out.txt"),
    "link.sh": ("ln -s nowhere expected/out.txt", "expected/out.txt"),
    "broken.c": ("int main(void) { return }", "broken.c:1"),
}


def test_a_failing_generator_is_not_the_students_fault_until_it_is_mended(course):
    tests = [{"name": name, "generate": name, "expect": GENERATED} for name in FAULTY_GENERATORS]
    files = {name: source for name, (source, _) in FAULTY_GENERATORS.items()}
    course.add_task(WHOLE_PROGRAM, tests, testcases=files)
    result = course.test({"main.c": program("abort();")})
    for name, (_, cause) in FAULTY_GENERATORS.items():
        assert_verdict(by_test(result)[name], "internal_error", name, cause)
    assert result["status"] == 3
    course.write({"testcases/task/fails.sh": GENERATORS["gen.sh"]})
    assert_verdict(by_test(course.test({"main.c": ECHO}))["fails.sh"], "passed")
