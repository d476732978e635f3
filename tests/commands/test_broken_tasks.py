"""Whose fault a failure is: the task's is never a zero, and the student's is never incomplete."""

import pytest
from tiny_tasks import (
    BROKEN_IN_LINE_2,
    FOOT,
    HEAD,
    PRINTS_42,
    TWICE,
    add_framed,
    assert_verdict,
)

ANSWER = {"answer.c": TWICE}
BROKEN_HEAD = {"head.c": HEAD + "static int old = gone;\n"}


def test_verify_names_the_scaffolds_line_and_no_student_is_marked_down(course):
    head = "#include <cstdio>\ninline void count(int *a) { std::iota(a, a + 2, 0); }\n"
    task = {"language": "c++", "head": "head.cpp", "foot": "foot.cpp", "submit": "answer.cpp"}
    answer = {"answer.cpp": TWICE}
    course.add_task(
        task, PRINTS_42, scaffold={"head.cpp": head, "foot.cpp": FOOT}, reference=answer
    )
    verified = course.run("verify")
    assert verified.status == 1 and "head.cpp:2:" in verified.output
    result = course.test(answer)
    assert_verdict(result, "internal_error", "head.cpp:2:", "iota")
    assert result["status"] == 3


# name: scaffold files, settings, a word of the message
WITHOUT_A_REFERENCE = {
    "head": (BROKEN_HEAD, {}, "head.c:4:"),
    "head, with a starter": ({**BROKEN_HEAD, "answer.c": "// to do"}, {}, "head.c:4:"),
    "foot, with a starter that should run": (
        {"foot.c": "int old = gone;\n" + FOOT, "answer.c": "int twice(int n) { return 0; }"},
        {"starter_verdict": "wrong_answer"},
        "foot.c:1:",
    ),
    "header of the foot": ({"foot.c": "#include <gone.h>\n" + FOOT}, {}, "gone.h"),
    "supplied source": ({"extra.c": "int old = gone;"}, {"supplied": "extra.c"}, "extra.c:1:"),
    "limit": ({"head.c": '#include "/dev/zero"\n'}, {"build_memory": "64MiB"}, "build_memory"),
    "flag": ({}, {"flags": "-fgone"}, "-fgone"),
    "library": ({}, {"link_flags": "-lgone"}, "-lgone"),
    "Makefile": ({"Makefile": "p:\n    cc answer.c\n"}, {"build": "make"}, "missing separator"),
    "compiler": ({"Makefile": "p:\n\tgone-cc answer.c\n"}, {"build": "make"}, "127"),
    "target": ({"Makefile": "q:\n\tcc answer.c\n"}, {"build": "make"}, "No rule"),
    "executable": ({"Makefile": "p:\n\tcc answer.c\n"}, {"build": "make"}, "no executable named p"),
    "CMake": (
        {"CMakeLists.txt": "project(p NONE)\ngone()\n"},
        {"build": "cmake"},
        "CMakeLists.txt:2",
    ),
}


@pytest.mark.parametrize("name", WITHOUT_A_REFERENCE)
def test_a_broken_task_is_found_out_without_a_reference(course, name):
    scaffold, settings, word = WITHOUT_A_REFERENCE[name]
    if "build" in settings:
        settings = {"build": {"tool": settings["build"], "target": "p"}}
    assert_verdict(add_framed(course, scaffold, **settings).test(ANSWER), "internal_error", word)


# In each the error lies in the task's text, and a right answer mends it.
FOR_WANT_OF_AN_ANSWER = {
    "the head calls it": ({"head.c": HEAD + FOOT, "foot.c": ""}, {}, ANSWER),
    "a macro of the head's names it": (
        {"head.c": HEAD + "#define START start\n", "foot.c": FOOT.replace("21", "START")},
        {},
        {"answer.c": TWICE + "int start = 21;"},
    ),
    "the head includes the student's header": (
        {"head.c": HEAD + '#include "types.h"\nNumber spare;\n'},
        {"submit": ["answer.c", "types.h"]},
        {**ANSWER, "types.h": "typedef int Number;"},
    ),
    "a supplied source includes the answer": (
        {"main.c": '#include "answer.c"\nint *used = &start;\n'},
        {"supplied": "main.c"},
        {"answer.c": TWICE + "int start;"},
    ),
}


@pytest.mark.parametrize("name", FOR_WANT_OF_AN_ANSWER)
def test_what_an_answer_can_mend_is_the_students_error(course, name):
    scaffold, settings, right = FOR_WANT_OF_AN_ANSWER[name]
    add_framed(course, scaffold, **settings)
    assert_verdict(course.test(right), "passed")
    assert_verdict(course.test({file: f"// {file}\n" for file in right}), "compile_error")


def test_a_starter_that_does_not_build_is_no_excuse(course):
    add_framed(course, {"answer.c": BROKEN_IN_LINE_2})
    assert_verdict(course.test({"answer.c": BROKEN_IN_LINE_2}), "compile_error", "answer.c:2:")


def test_a_mended_scaffold_is_noticed(course):
    assert_verdict(add_framed(course, BROKEN_HEAD, ANSWER).test(ANSWER), "internal_error")
    assert_verdict(add_framed(course, reference=ANSWER).test(ANSWER), "passed")


READS_A_FILE = 'int main(void) { return fgetc(fopen("absent", "r")) + twice(1); }\n'


@pytest.mark.parametrize(
    "scaffold, settings, verdict",
    [
        ({"foot.c": READS_A_FILE}, {}, "runtime error"),
        ({}, {"require": ["qsort"]}, "rule violation"),
    ],
)
def test_what_the_reference_fails_too_is_no_zero(course, scaffold, settings, verdict):
    add_framed(course, scaffold, reference={"answer.c": TWICE}, **settings)
    result = course.test({"answer.c": "int twice(int n) { return n + n; }"})
    assert_verdict(result, "internal_error", f"reference fails this run ({verdict})")
    assert course.run("verify").status == 1


def test_a_run_that_everyone_fails_is_pointed_out(course):
    add_framed(course, {"foot.c": FOOT.replace("return 0;", "return 0")})
    rows = [f"{n},{course.hand_in({'answer.c': TWICE})}\n" for n in range(3)]
    course.write({"roster.csv": "id,repo\n" + "".join(rows)})
    warning = 'all who handed in fail "answer"'
    assert warning in course.run("grade", "task", "--roster", course.root / "roster.csv").output
    course.write({"scaffolds/task/foot.c": FOOT})
    assert warning not in course.run("grade", "task").output


def test_an_include_inside_the_heads_function_is_explained(course):
    task = {"language": "c++", "head": "head.cpp", "foot": "foot.cpp", "submit": "answer.cpp"}
    scaffold = {"head.cpp": "#include <cstdio>\nint main() {\n", "foot.cpp": "}\n"}
    course.add_task(task, PRINTS_42, scaffold=scaffold)
    result = course.test({"answer.cpp": "#include <cstdio>\n#include <new>\n"})
    assert result["message"].startswith("answer.cpp:2: your answer stands inside a function")
