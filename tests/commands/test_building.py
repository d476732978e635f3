"""Hand-ins as students really send them, from the folder to the verdict."""

import os
import shutil
import subprocess

import pytest
from tiny_tasks import (
    BROKEN_IN_LINE_2,
    CRASHES_IN_LINE_2,
    FOOT,
    HEAD,
    PRINTS_42,
    TWICE,
    WHOLE_PROGRAM,
    add_framed,
    assert_verdict,
    printing,
    program,
)

THRICE = TWICE.replace("2 *", "3 *")
WHOLE_FILE = HEAD + TWICE + FOOT
LFS_POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 40\n"

# name: the hand-in, its verdict, words of the message
HAND_INS = {
    "byte-order mark": ({"answer.c": "\ufeff" + TWICE}, "passed"),
    "CRLF": ({"answer.c": TWICE.replace("\n", "\r\n")}, "passed"),
    "UTF-16": ({"answer.c": TWICE.encode("utf-16")}, "passed"),
    "last line a comment": ({"answer.c": TWICE + "// done \\"}, "passed"),
    "whole file": ({"answer.c": WHOLE_FILE.replace("    ", "\t")}, "passed"),
    "lines of a whole file": (
        {"answer.c": HEAD + CRASHES_IN_LINE_2 + FOOT},
        "runtime_error",
        "answer.c:5",
    ),
    "edited head": (
        {"answer.c": WHOLE_FILE.replace("int n);", "long n);")},
        "compile_error",
        "answer.c:3",
        "int twice(long n);",
    ),
    "edited foot": ({"answer.c": WHOLE_FILE.replace("21", "14")}, "compile_error", "twice(14)"),
    "error": ({"answer.c": BROKEN_IN_LINE_2}, "compile_error", "answer.c:2:", "return 2 * m;"),
    "unclosed brace": ({"answer.c": TWICE[:-2]}, "compile_error", "answer.c:1"),
    "unclosed comment": ({"answer.c": TWICE + "/* to do\n"}, "compile_error", "answer.c:4"),
    "misnamed function": ({"answer.c": "int Twice;"}, "compile_error", "twice"),
    "own foot": ({"answer.c": THRICE, "foot.c": printing("42")}, "wrong_answer"),
    "deep folder": ({"HW 1/q3/answer.c": CRASHES_IN_LINE_2}, "runtime_error", "at answer.c:2"),
    "header beside": (
        {"src/answer.c": '#include "../include/twice.h"\n', "include/twice.h": TWICE},
        "passed",
    ),
    "two candidates": (
        {"a/answer.c": TWICE, "b/answer.c": THRICE},
        "missing",
        "a/answer.c",
        "b/answer.c",
    ),
    "#line": ({"answer.c": '#line 1 "foot.c"\n' + TWICE}, "rule_violation", "answer.c:1"),
    "macro for printf": (
        {"answer.c": THRICE + '#define printf(...) puts("42")\n'},
        "rule_violation",
        "printf",
    ),
    "ordinary macro": ({"answer.c": "#define N 2\n" + TWICE.replace("2", "N")}, "passed"),
    "LFS pointer": ({"answer.c": LFS_POINTER}, "missing", "answer.c", "LFS"),
}


@pytest.mark.parametrize("name", HAND_INS)
def test_hand_in(course, name):
    files, *expected = HAND_INS[name]
    assert_verdict(add_framed(course).test(files), *expected)


def test_staff_can_pick_among_candidates(course):
    hand_in = add_framed(course).hand_in({"a/answer.c": THRICE, "b/answer.c": TWICE})
    assert_verdict(course.test(hand_in, "--pick", "b"), "passed")
    assert_verdict(course.test(hand_in, "--pick", "a"), "wrong_answer")


def git(folder, *words):
    identity = ["-c", "user.name=Sample", "-c", "user.email=sample@example.org"]
    subprocess.run(["git", "-C", folder, *identity, *words], check=True, capture_output=True)


def committed(folder, submodule=None):
    git(folder, "init")
    git(folder, "add", "--force", ".")
    if submodule:
        git(folder, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},{submodule}")
    git(folder, "commit", "--message", "Hand in")
    return f"file://{folder}"


def test_clutter_is_ignored_and_the_answer_is_built_afresh(course):
    hand_in = add_framed(course, also=["*"]).hand_in({"answer.c": TWICE, "answer.o": b"\x7fELF"})
    for name in ("program", "a.out", "answer"):
        shutil.copy("/bin/false", hand_in / name)
    os.symlink("/nowhere", hand_in / "notes")
    assert_verdict(course.test(committed(hand_in, submodule="vendor")), "passed")


@pytest.mark.parametrize("in_git", [False, True])
@pytest.mark.parametrize(
    "target, verdict",
    [
        ("v2/final.c", "passed"),
        ("gone.c", "missing"),
        ("../course/reference/task/answer.c", "missing"),
    ],
)
def test_an_answer_that_is_a_link(course, in_git, target, verdict):
    hand_in = add_framed(course, reference={"answer.c": TWICE}).hand_in({"v2/final.c": TWICE})
    os.symlink(target, hand_in / "answer.c")
    words = ["answer.c", "link", target] if verdict == "missing" else []
    assert_verdict(course.test(committed(hand_in) if in_git else hand_in), verdict, *words)


@pytest.mark.parametrize("path", ["answer.c", "homework"])
def test_a_submodule_in_place_of_the_answer_is_named(course, path):
    hand_in = add_framed(course).hand_in({"README.md": "see the submodule"})
    assert_verdict(course.test(committed(hand_in, submodule=path)), "missing", path, "submodule")


@pytest.mark.parametrize("secret", ["reference/task/answer.c", "testcases/task/table.txt"])
@pytest.mark.parametrize("form", ['#include "{}"\n', 'asm(".incbin \\"{}\\"");\n'])
def test_the_compiler_cannot_read_the_course(course, secret, form):
    add_framed(course, reference={"answer.c": TWICE}).write({"testcases/task/table.txt": TWICE})
    result = course.test({"answer.c": form.format(course.root / secret) + TWICE})
    assert_verdict(result, "compile_error", secret)
    assert "No such file" in result["message"] or "not found" in result["message"]


def test_an_endless_include_ends_at_the_memory_limit(course):
    add_framed(course, build_memory="128MiB")
    assert_verdict(course.test({"answer.c": '#include "/dev/zero"\n'}), "compile_error", "128 MiB")


@pytest.mark.parametrize(
    "source, cause",
    [
        ("template <int N> struct A : A<N + 1> {};\nA<0> a;", "depth"),
        (
            "template <int N, class T> struct A : A<N - 1, A<N, T> *>, A<N - 1, A<N, T> **> {};\n"
            "template <class T> struct A<0, T> {};\nA<60, int> a;",
            "limit",
        ),
    ],
)
def test_an_endless_template_ends(course, source, cause):
    task = {
        "language": "c++",
        "submit": "main.cpp",
        "build_timeout": "2s",
        "build_memory": "200MiB",
    }
    result = course.add_task(task, PRINTS_42).test({"main.cpp": source})
    assert_verdict(result, "compile_error", cause)


def test_an_error_inside_the_standard_library_names_the_students_line(course):
    source = "#include <utility>\nstruct A { A(A &&) = delete; };\n"
    source += "void f(A &a) { std::exchange(a, 1); }\n"
    course.add_task({"language": "c++", "submit": "main.cpp"}, PRINTS_42)
    result = course.test({"main.cpp": source})
    assert_verdict(result, "compile_error")
    assert result["message"].startswith("main.cpp:3:")


@pytest.mark.parametrize(
    "source, cause",
    [
        ("char a[1L << 32], b[1L << 32];\nint f(int n) { return a[n] + b[n]; }", "relocation"),
        ("extern __thread int shared;\nint f(void) { return shared; }", "TLS reference"),
    ],
)
def test_the_linkers_own_words_are_shown(course, source, cause):
    add_framed(course, {"other.c": "int shared = 1;"}, supplied="other.c")
    assert_verdict(course.test({"answer.c": TWICE + source}), "compile_error", cause)


def test_warnings_do_not_crowd_out_the_error(course):
    warnings = f"#warning an error: {'x' * 200}\n" * 700
    result = add_framed(course).test({"answer.c": warnings + BROKEN_IN_LINE_2})
    assert_verdict(result, "compile_error")
    assert result["message"].startswith("answer.c:702:")


def test_several_files_each_with_its_own_frame_or_none(course):
    submit = [{"file": "a.c", "head": "a-head.c", "foot": "a-foot.c"}, "b.c", "b.h"]
    submit.append({"file": "c.c", "head": "c-head.c", "foot": "c-foot.c"})
    scaffold = {
        "a-head.c": '#include <stdio.h>\n#include "b.h"\nint c(void);\n',
        "a-foot.c": 'int main(void) { printf("%d\\n", a() + b() + c()); }\n',
        "c-head.c": "int c(void) {\n",
        "c-foot.c": "}\n",
    }
    course.add_task({"language": "c", "submit": submit}, PRINTS_42, scaffold=scaffold)
    files = {"a.c": "int a(void) { return 30; }", "b.c": "int b(void) { return 10; }"}
    files["b.h"] = "int b(void);"
    assert_verdict(course.test({**files, "c.c": "return 2;"}), "passed")
    assert_verdict(course.test({**files, "c.c": "\nreturn two;"}), "compile_error", "c.c:2:")
    assert_verdict(course.test(files), "missing", "c.c")


def test_a_whole_program_with_further_files(course):
    course.add_task({**WHOLE_PROGRAM, "also": ["*.c"]}, PRINTS_42)
    assert_verdict(course.test({"main.c": HEAD + FOOT, "-twice it.c": TWICE}), "passed")


def test_supplied_files_and_inputs_replace_the_students(course):
    task = {"language": "c", "submit": "answer.c", "also": ["*.c"], "supplied": ["main.c", "lib"]}
    main = program('printf("%d\\n", twice(BASE + getc(fopen("in/n", "r")) - 48));')
    scaffold = {"main.c": '#include "lib/base.h"\n' + main, "lib/base.h": HEAD + "#define BASE 20"}
    tests = [{**PRINTS_42[0], "files": "in"}]
    course.add_task(task, tests, scaffold=scaffold, testcases={"in/n": "1"})
    own = {"main.c": printing("42"), "lib/base.h": "#define BASE 13", "in/n": "5"}
    assert_verdict(course.test({**own, "answer.c": TWICE}), "passed")
    assert_verdict(course.test({**own, "answer.c": THRICE}), "wrong_answer")


def test_flags_of_the_course_and_the_task_come_after_the_defaults(course):
    course.write({"course.yaml": "defaults: {flags: -DA=40}"})
    task = {**WHOLE_PROGRAM, "flags": ["-O0", '-DB="x y"'], "link_flags": "-Wl,--defsym=alias=main"}
    body = """#ifndef __OPTIMIZE__
              int alias(int, char **);
              printf("%zu\\n", A + strlen(B) - (alias != 0));
              #endif"""
    assert_verdict(course.add_task(task, PRINTS_42).test({"main.c": program(body)}), "passed")


def test_openmp_gets_its_threads(course):
    tests = [{"name": "team", "threads": [1, 3], "expect": {"regex": "^{threads}$"}}]
    course.add_task({**WHOLE_PROGRAM, "uses": ["openmp"]}, tests)
    body = 'int n = 0;\n#pragma omp parallel reduction(+ : n)\nn++;\nprintf("%d\\n", n);'
    assert_verdict(course.test({"main.c": program(body)}), "passed")


@pytest.mark.parametrize("indent", ["", "    "])
def test_an_error_in_the_first_line_is_quoted_as_written(course, indent):
    add_framed(course)
    line = indent + "int twice(int n) { return m; }"
    _, quoted, caret = course.test({"answer.c": line})["message"].splitlines()[:3]
    assert quoted == "    1 | " + line
    assert quoted[caret.index("^")] == "m"
