"""Output that graders are known to misjudge, through the real command."""

import hashlib

import pytest
from courses import SOURCE, Course
from tiny_tasks import (
    ECHO,
    WHOLE_MPI_PROGRAM,
    WHOLE_PROGRAM,
    assert_verdict,
    by_test,
    mpi_program,
    program,
)

PASSED, WRONG = "passed", "wrong_answer"

# name: the kind of expectation, what is expected, options, what is printed, verdict, words
CASES = {
    "spaces for a tab": ("table", "1 2\n", {}, "1\t2\n", PASSED),
    "CRLF": ("table", "1 2\r\n3 4\r\n", {}, "1 2\n3 4\n", PASSED),
    "byte-order mark": ("table", "\ufeff1 2\n", {}, "1 2\n", PASSED),
    "UTF-16": ("table", "1 2\r\n".encode("utf-16"), {}, "1 2\n", PASSED),
    "no last newline": ("table", "1 2", {}, "1 2\n", PASSED),
    "nan": ("table", "2.5", {"tolerance": 1e9}, "nan\n", WRONG, "expected 2.5, got nan"),
    "inf": ("table", "2.5", {"tolerance": 1e9}, "inf\n", WRONG, "expected 2.5, got inf"),
    "other spellings": ("table", "0 2.50", {}, "-0.000 2.5e0\n", PASSED),
    "last digit": ("table", "9223372036854775807", {}, "9223372036854775806\n", WRONG),
    "within tolerance": ("table", "1000", {"tolerance": 1e-3}, "1000.9\n", PASSED),
    "beyond tolerance": ("table", "1000", {"tolerance": 1e-3}, "1001.1\n", WRONG),
    "7x": ("table", "1 7", {}, "1 7x\n", WRONG, 'row 1, cell 2: expected 7, got "7x"'),
    "other rows": ("table", "1 2\n3 4\n", {}, "1 2 3\n4\n", WRONG, "row 1"),
    "a row too many": ("table", "1\n", {}, "1\n1\n", WRONG, "row 2"),
    "no output": ("table", "1\n", {}, "", WRONG),
    "NUL": ("table", "ab\n", {}, b"ab\0\n", WRONG, r"ab\x00"),
    "after a NUL": ("regex", "^end$", {}, b"\0\nend\n", PASSED),
    "not UTF-8": ("text", "ab\n", {}, b"a\xff\x1b[2J\n", WRONG, r"a\xff\x1b"),
    "pattern cell": ("table", r"took {{\d+\.\d}} s", {}, "took 12.5 s\n", PASSED),
    "part of a cell": ("table", r"{{\d+}}", {}, "12s\n", WRONG),
    "row order": ("table", "1\n2\n", {}, "2\n1\n", WRONG),
    "any order": ("table", "1\n2\n", {"any_order": True}, "2\n1\n", PASSED),
    "a row twice": ("table", "1\n2\n", {"any_order": True}, "1\n1\n", WRONG),
    "ignored lines": ("table", "1\n", {"ignore_lines": "^#"}, "# debug\n1\n", PASSED),
    "ignored case": ("table", "Sum 1", {"ignore_case": True}, "SUM 1\n", PASSED),
    "separator": ("table", "a b,1", {"separator": ","}, "a b, 1.0\n", PASSED),
    "by rank": ("table", "[0] a\n[1] b", {"group_by_rank": True}, "[1] b\n[0] a\n", PASSED),
    "text": ("text", "a  b\r\n", {}, "a  b", PASSED),
    "text is exact": ("text", "a  b\n", {}, "a b\n", WRONG),
    "regex": ("regex", r"^b \d$", {}, "a\nb 1\nc\n", PASSED),
    "regex absent": ("regex", r"^b \d$", {}, "b 12\n", WRONG, r"^b \d$"),
    "not_regex": ("not_regex", "^error", {}, "no error\n", PASSED),
    "not_regex found": ("not_regex", "^error", {}, "ok\nerror 5\n", WRONG, "error 5"),
    "match limit": ("regex", r"^(a+)+\1$", {}, "a" * 60 + "b\n", "internal_error", "limit"),
}


@pytest.fixture(scope="module")
def echoing_course(tmp_path_factory):
    """One test for each case, and a program that prints its input."""
    tests, files = [], {}
    for number, (name, (kind, expected, options, printed, *_)) in enumerate(CASES.items()):
        files[f"{number}.in"] = printed
        if not kind.endswith("regex"):
            files[f"{number}.out"], expected = expected, f"{number}.out"
        tests.append({"name": name, "stdin": f"{number}.in", "expect": {kind: expected, **options}})
    return Course(tmp_path_factory.mktemp("echo")).add_task(WHOLE_PROGRAM, tests, testcases=files)


@pytest.fixture(scope="module")
def runs(echoing_course):
    return by_test(echoing_course.test({"main.c": ECHO}))


@pytest.mark.parametrize("name", CASES)
def test_output_is_judged(runs, name):
    assert_verdict(runs[name], *CASES[name][4:])


def test_odd_bytes_reach_the_terminal_escaped(echoing_course):
    hand_in = echoing_course.hand_in({"main.c": ECHO})
    shown = echoing_course.run("test", "task", hand_in, "--only", "NUL", "--only", "not UTF-8")
    assert r"ab\x00" in shown.output and r"\xff\x1b" in shown.output
    assert "\0" not in shown.output and "\x1b" not in shown.output


def test_the_published_max_pooling_tables_pass_as_they_are(course):
    course.add_bundled("max-pooling")
    for ranks, digest in {4: "a24dc41aba2046e4", 9: "0f86cbc8a2fdafb6"}.items():
        table = (course.root / f"testcases/max-pooling/expected-{ranks}.txt").read_bytes()
        assert hashlib.sha256(table).hexdigest().startswith(digest)
    answer = SOURCE / "reference/max-pooling/answer.cpp"
    result = course.test(answer, "--only", "pool", task="max-pooling")
    pooled = [(run["ranks"], run["verdict"]) for run in result["runs"] if run["test"] == "pool"]
    assert pooled == [(4, PASSED), (9, PASSED)]


def test_the_right_output_does_not_excuse_a_bad_ending(course):
    expect = [{"regex": "^42$"}]
    tests = [
        {"name": "hang", "args": "hang", "timeout": "1s", "expect": expect},
        {"name": "exit", "args": "exit", "expect": expect},
    ]
    body = "puts(\"42\"); fflush(stdout); if (argv[1][0] == 'h') pause(); return 3;"
    source = "#include <unistd.h>\n" + program(body)
    runs = by_test(course.add_task(WHOLE_PROGRAM, tests).test({"main.c": source}))
    assert_verdict(runs["hang"], "timeout", "the output was right")
    assert_verdict(runs["exit"], "runtime_error", "code 3", "the output was right")


def test_half_lines_of_four_ranks_are_whole_and_in_rank_order(course):
    tests = [{"name": "lines", "ranks": 4, "expect": [{"text": "lines.txt"}]}]
    lines = "".join(f"rank {rank} of 4\n" for rank in range(4))
    course.add_task(WHOLE_MPI_PROGRAM, tests, testcases={"lines.txt": lines})
    body = """printf("rank %d", rank); fflush(stdout);
              MPI_Barrier(MPI_COMM_WORLD);
              printf(" of %d\\n", ranks);"""
    assert_verdict(course.test({"main.c": mpi_program(body)}), PASSED)


def test_a_committed_output_file_is_not_the_programs(course):
    tests = [{"name": "file", "expect": [{"file": "out.txt", "regex": "42"}]}]
    course.add_task({**WHOLE_PROGRAM, "also": ["*"]}, tests)
    result = course.test({"main.c": program(""), "out.txt": "42\n"})
    assert_verdict(result, WRONG, "did not write out.txt")
