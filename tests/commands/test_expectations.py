"""What a run is given, and which of its outputs an expectation reads."""

import json

import pytest
from tiny_tasks import (
    ECHO,
    WHOLE_MPI_PROGRAM,
    WHOLE_PROGRAM,
    assert_verdict,
    by_test,
    mpi_program,
    printing,
    program,
    verdicts,
)

PRINTS_ARGUMENTS = 'for (int i = 1; i < argc; i++) printf("<%s>\\n", argv[i]);'
PRINTS_FILES = """for (int i = 1; i < argc; i++) {
    FILE *file = fopen(argv[i], "r");
    for (int c; file && (c = getc(file)) != EOF;) putchar(c);
}"""


@pytest.mark.parametrize("with_mpi", [False, True])
def test_arguments_arrive_as_written(course, with_mpi):
    plain = ["", "a b", ":", "-np", "--", "$HOME", "*", "'\"\\", "é\n;", "007", "--run"]
    args = plain + ["{{root}}", "{{rank}}", "{ranks}"]
    expected = "".join(f"<{arg}>\n" for arg in plain + ["{root}", "{rank}", "1"])
    tests = [{"name": "args", "args": args, "expect": [{"text": "args.txt"}]}]
    task, wrap = (WHOLE_MPI_PROGRAM, mpi_program) if with_mpi else (WHOLE_PROGRAM, program)
    course.add_task(task, tests, testcases={"args.txt": expected})
    assert_verdict(course.test({"main.c": wrap(PRINTS_ARGUMENTS)}), "passed")


def test_input_files_and_folders_are_there_and_nothing_else(course):
    files = ["a.txt", {"from": "a.txt", "to": "in/b.txt"}, "data", {"from": "data", "to": "."}]
    args = ["a.txt", "in/b.txt", "data/deep/c.txt", "deep/c.txt", "all.txt", "tests.yaml", "main.c"]
    tests = [{"name": "files", "files": files, "args": args, "expect": [{"text": "all.txt"}]}]
    testcases = {"a.txt": "a\n", "data/deep/c.txt": "c\n", "all.txt": "a\na\nc\nc\n"}
    course.add_task(WHOLE_PROGRAM, tests, testcases=testcases)
    assert_verdict(course.test({"main.c": program(PRINTS_FILES)}), "passed")


def test_a_large_input_arrives_whole_and_a_large_answer_is_not_too_much_output(course):
    text = "0123456789 abcdef\n" * 20000
    tests = [{"name": "big", "stdin": "big.txt", "output": "4KiB", "expect": {"text": "big.txt"}}]
    course.add_task(WHOLE_PROGRAM, tests, testcases={"big.txt": text})
    assert_verdict(course.test({"main.c": ECHO}), "passed")


def test_input_files_leave_room_on_the_disk(course):
    common = {"disk": "1MiB", "expect": {"file": "out", "regex": "end"}}
    tests = [{"name": "given", "files": "in", **common}]
    tests.append({"name": "generated", "generate": "gen.sh", **common})
    testcases = {"in": "x" * 1040000, "gen.sh": "head -c 3000000 /dev/zero >in"}
    course.add_task(WHOLE_PROGRAM, tests, testcases=testcases)
    writes = program('fprintf(fopen("out", "w"), "%500000s", "end");')
    assert_verdict(course.test({"main.c": writes}), "passed")


def test_params_make_runs_that_share_the_points(course):
    test = {"name": "square", "params": {"n": [2, 3, 4]}, "points": 6, "args": ["{n}"]}
    tables = {"2.txt": "4", "3.txt": "9", "4.txt": "16"}
    course.add_task(WHOLE_PROGRAM, [{**test, "expect": {"table": "{n}.txt"}}], testcases=tables)
    result = course.test({"main.c": program('printf("%d\\n", 2 * atoi(argv[1]));')})
    assert verdicts(result) == ["passed", "wrong_answer", "wrong_answer"]
    assert (result["score"], result["max_score"], result["status"]) == (2, 6, 1)
    assert result["runs"][1]["params"] == {"n": "3"}


def test_exit_codes(course):
    cases = {
        "right": (3, 3),
        "other": (3, 4),
        "zero": (3, 0),
        "any": ("any", 9),
        "sign": ("any", -1),
    }
    tests = [
        {"name": name, "exit": wanted, "args": [str(code)]}
        for name, (wanted, code) in cases.items()
    ]
    source = program("if (atoi(argv[1]) < 0) abort(); return atoi(argv[1]);")
    result = course.add_task(WHOLE_PROGRAM, tests).test({"main.c": source})
    assert verdicts(result) == [
        "passed",
        "runtime_error",
        "runtime_error",
        "passed",
        "runtime_error",
    ]


def test_files_and_streams_are_kept_apart(course):
    expectations = {
        "output": {"regex": r"\Aout\n\z"},
        "errors": {"stream": "stderr", "regex": r"\Aerr\n\z"},
        "file": {"file": "result.txt", "regex": r"\Afile\z"},
        "wrong stream": {"stream": "stderr", "regex": "out"},
        "wrong file": {"file": "result.txt", "regex": "out"},
        "absent": {"file": "results.txt", "not_regex": "x"},
        "link": {"file": "link.txt", "regex": "file"},
    }
    tests = [{"name": name, "expect": expect} for name, expect in expectations.items()]
    body = """puts("out"); fputs("err\\n", stderr); fputs("file", fopen("result.txt", "w"));
              return symlink("result.txt", "link.txt");"""
    source = "#include <unistd.h>\n" + program(body)
    result = course.add_task(WHOLE_PROGRAM, tests).test({"main.c": source})
    runs = by_test(result)
    assert verdicts(result)[:3] == ["passed"] * 3
    assert_verdict(runs["wrong stream"], "wrong_answer", "standard error: ")
    assert_verdict(runs["wrong file"], "wrong_answer", "result.txt: ")
    assert_verdict(runs["absent"], "wrong_answer", "did not write results.txt", "result.txt")
    assert_verdict(runs["link"], "wrong_answer", "not a regular file")


def test_each_rank_is_read_apart_and_only_the_first_has_input(course):
    right = [
        {"rank": 0, "regex": r"\A0 read x\n\z"},
        {"rank": 2, "regex": r"\A2 read -\n\z"},
        {"rank": "each", "regex": r"\A{rank} read"},
        {"rank": "each", "file": "{rank}.txt", "regex": "^{rank} of {ranks}$"},
    ]
    shape = {"ranks": 3, "stdin": "x.txt"}
    tests = [
        {"name": "right", **shape, "expect": right},
        {"name": "wrong", **shape, "expect": {"rank": "each", "regex": "read x"}},
    ]
    course.add_task(WHOLE_MPI_PROGRAM, tests, testcases={"x.txt": "xxx"})
    body = """int c = getchar();
              printf("%d read %c\\n", rank, c == EOF ? '-' : c);
              char name[] = {'0' + rank, '.', 't', 'x', 't', 0};
              fprintf(fopen(name, "w"), "%d of %d", rank, ranks);"""
    runs = by_test(course.test({"main.c": mpi_program(body)}))
    assert_verdict(runs["right"], "passed")
    assert_verdict(runs["wrong"], "wrong_answer", "output of rank 1: ")


def test_the_reference_is_run_with_the_same_input(course):
    expectations = {
        "table": {"reference": True},
        "text": {"reference": "text"},
        "file": {"reference": True, "file": "out.txt"},
    }
    tests = [{"name": name, "args": ["7"], "expect": each} for name, each in expectations.items()]
    body = 'printf("%s%s\\n", argv[1], "{}"); fputs("{}", fopen("out.txt", "w"));'
    course.add_task(WHOLE_PROGRAM, tests, reference={"main.c": program(body.format("", "1"))})
    runs = by_test(course.test({"main.c": program(body.format(".0", "2"))}))
    assert_verdict(runs["table"], "passed")
    assert_verdict(runs["text"], "wrong_answer")
    assert_verdict(runs["file"], "wrong_answer", "out.txt: ", "expected 1, got 2")


def test_what_the_reference_prints_is_no_pattern(course):
    tests = [{"name": "same", "expect": {"reference": True}}]
    course.add_task(WHOLE_PROGRAM, tests, reference={"main.c": printing("{{.*}}")})
    assert_verdict(course.test({"main.c": printing("anything")}), "wrong_answer")


@pytest.mark.parametrize("body", ["abort();", "return 1;", "int secret_name = ;"])
def test_a_failing_reference_is_not_the_students_fault(course, body):
    tests = [
        {"name": "same", "expect": {"reference": True}},
        {"name": "own", "expect": {"regex": "42"}},
    ]
    course.add_task(WHOLE_PROGRAM, tests, reference={"main.c": program(body)})
    result = course.test({"main.c": printing("42")})
    assert_verdict(result, "internal_error", "reference", "pargrade verify")
    assert (result["status"], result["earned"], result["max_score"]) == (3, 1, 2)
    assert "secret_name" not in json.dumps(result)


@pytest.mark.parametrize(
    "expect", [{"reference": True}, {"checker": "check.sh", "answer": "reference"}]
)
def test_a_run_that_the_reference_fails_too_costs_nothing(course, expect):
    crashing = {"main.c": program("abort();")}
    tests = [{"name": "same", "expect": expect}]
    course.add_task(WHOLE_PROGRAM, tests, testcases={"check.sh": "exit 42"}, reference=crashing)
    assert_verdict(course.test(crashing), "internal_error", "reference fails this run")


@pytest.mark.parametrize(
    "ending, verdict",
    [("", "wrong_answer"), ("abort();", "runtime_error"), ("for (;;) puts(line);", "output_limit")],
)
def test_a_hidden_test_gives_away_only_its_verdict(course, ending, verdict):
    test = {
        "name": "late",
        "hidden": True,
        "params": {"word": ["SECRET-param"]},
        "args": ["SECRET-argument"],
        "stdin": "SECRET.in",
        "output": "64KiB",
        "expect": [{"table": "SECRET.out"}, {"file": "SECRET.dat", "regex": "SECRET-pattern"}],
    }
    testcases = {"SECRET.in": "SECRET-input\n", "SECRET.out": "SECRET-table\n"}
    course.add_task(WHOLE_PROGRAM, [test], testcases=testcases)
    body = f"""char line[99]; fgets(line, 99, stdin); fopen(argv[1], "w");
               puts(line); fputs(line, stderr); fflush(stdout); {ending}"""
    hand_in = course.hand_in({"main.c": program(body)})
    result, shown = course.test(hand_in), course.run("test", "task", hand_in)
    assert_verdict(result, verdict, "hidden test")
    assert "SECRET" not in json.dumps(result) + shown.output + shown.errors
    assert "SECRET" in course.test(hand_in, "--show-hidden")["message"]
