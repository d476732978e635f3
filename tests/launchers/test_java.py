"""Java tasks. Each case starts javac, so there are few."""

import os

import pytest

pytestmark = pytest.mark.skipif(not os.path.exists("/usr/bin/javac"), reason="no JDK in /usr/bin")

HEAD = "package sample;\n\nimport java.util.List;\n\npublic class Twice {\n"
FOOT = """
    public static void main(String[] words) {
        System.out.println(twice(List.of(21).get(0)));
    }
}
"""
TASK = {"language": "java", "head": "head.java", "foot": "foot.java", "submit": "Twice.java"}
TESTS = [{"name": "twice", "expect": [{"regex": r"\A42\n\z"}]}]
IMPORT = "import java.util.stream.IntStream;\n"
RIGHT = "static int twice(int n) {\n    return IntStream.of(n, n).sum();\n}\n"


def slow(*case):
    return pytest.param(*case, marks=pytest.mark.slow)


def grade(course, answer, **settings):
    course.add_task({**TASK, **settings}, TESTS, scaffold={"head.java": HEAD, "foot.java": FOOT})
    return course.test({"Twice.java": answer})


@pytest.mark.parametrize(
    "answer",
    [
        b"\xef\xbb\xbf" + (IMPORT + RIGHT).replace("\n", "\r\n").encode(),
        HEAD.replace("import", IMPORT + "import") + RIGHT + FOOT,
    ],
    ids=["bare, from Windows", "the whole file"],
)
def test_an_answer_may_bring_imports(course, answer):
    result = grade(course, answer, require=["sum"], forbid=["List.of"])
    assert result["verdict"] == "passed", result["message"]


@pytest.mark.slow
def test_rules_see_the_imports_that_are_moved(course):
    result = grade(
        course, "import java.util.concurrent.*;\n" + IMPORT + RIGHT, forbid=["concurrent"]
    )
    assert result["verdict"] == "rule_violation" and "Twice.java:1" in result["message"]


@pytest.mark.parametrize(
    "answer, verdict, says",
    [
        ("\nimport java.utl.Map;\n" + RIGHT, "compile_error", "Twice.java:2: error: package"),
        slow(IMPORT + RIGHT[:-2], "compile_error", "Twice.java:2: a { is never closed"),
        (
            IMPORT + RIGHT.replace("n, n", 'n, Integer.parseInt("x")'),
            "runtime_error",
            'Twice.java:3: java.lang.NumberFormatException: For input string: "x"',
        ),
        slow(
            "static int twice(int n) {\n    return new long[1 << 26].length;\n}",
            "memory_limit",
            "Twice.java:2: out of memory",
        ),
        (
            HEAD + IMPORT + RIGHT + FOOT.replace("words) {", "words) { int x;"),
            "compile_error",
            "holds the task's foot, but it was edited",
        ),
    ],
    ids=["import", "brace", "exception", "heap", "edited foot"],
)
def test_a_failure_names_the_students_line(course, answer, verdict, says):
    result = grade(course, answer, memory="64MiB")
    assert result["verdict"] == verdict and says in result["message"], result["message"]


@pytest.mark.slow
def test_a_whole_program_ends_when_main_throws_whatever_its_package(course):
    course.add_task({"language": "java", "submit": "Main.java", "timeout": "300s"}, TESTS)
    program = """package hw1;
    public class Main {
        public static void main(String[] words) {
            new java.util.Timer();
            throw new IllegalStateException("stuck");
        }
    }"""
    result = course.test({"src/hw1/Main.java": program})
    assert result["message"] == "Main.java:5: java.lang.IllegalStateException: stuck"
