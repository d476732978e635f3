"""Python tasks: head and foot, lines in messages, rules."""

import json

import pytest

HEAD = 'import sys\n\n\ndef twice(n):\n    """Doubles."""\n'
FOOT = '\n\nif __name__ == "__main__":\n    n = int(sys.argv[1])\n    print(twice(n))\n'
TASK = {"language": "python", "head": "head.py", "foot": "foot.py", "submit": "answer.py"}
TESTS = [{"name": "twice", "args": ["21"], "expect": [{"regex": r"\A42\n\z"}]}]
BODY = "total = 0\nfor _ in range(2):\n    total += n\nreturn total\n"


def indented(text, by="    "):
    return "".join(by + line for line in text.splitlines(True))


def grade(course, answer, head=HEAD, foot=FOOT, tests=TESTS, **settings):
    course.add_task({**TASK, **settings}, tests, scaffold={"head.py": head, "foot.py": foot})
    return course.test(answer if isinstance(answer, dict) else {"answer.py": answer})


RIGHT = {
    "at the margin": BODY,
    "indented": indented(BODY),
    "by two": indented(BODY, "  "),
    "tabs": indented(BODY.replace("    ", "\t"), "\t"),
    "windows": b"\xef\xbb\xbf" + BODY.replace("\n", "\r\n").encode(),
    "utf-16": BODY.encode("utf-16"),
    "latin-1": ("# café\n" + BODY).encode("latin-1"),
    "no last line end": "return 2 * n  # done",
    "a string keeps its lines": 'text = """\nab"""\nreturn n * (len(text) - 1)\n',
    "brackets and backslashes": "total = (n +\nn) + \\\n0\nreturn total\n",
    "imports at the margin": "import math\n\n    return int(math.sqrt(4)) * n\n",
    "a helper at the margin": "    return add(n, n)\n\ndef add(a, b):\n    return a + b\n",
    "the whole file": HEAD + indented(BODY) + FOOT,
    "the whole file, reformatted": (HEAD + indented(BODY) + FOOT.replace('"', "'")).replace(
        "    ", "\t"
    ),
    "the whole file and an import": "import math\n" + HEAD + "    return math.isqrt(4) * n" + FOOT,
    "the whole file and a docstring": '"""Mine."""\n' + HEAD + indented(BODY) + FOOT,
    "a star import": "from math import *\n" + HEAD + "    return isqrt(4) * n" + FOOT,
    "a future import": "from __future__ import annotations\n" + BODY,
    "the def without its docstring": "def twice(n):\n" + indented(BODY),
    "the def with another docstring": 'def twice(n):\n  """Mine."""\n' + indented(BODY, "  "),
    "the def with types": "def twice(n: dict[int, int]) -> list[int]:\n" + indented(BODY),
    "a helper above the def": "def add(a):\n    return a + a\ndef twice(n):\n    return add(n)\n",
    "the whole file with its body at the margin": HEAD + BODY + FOOT,
    "an inner namesake": "def twice(a, b):\n    return a + b\nreturn twice(n, n)\n",
    "a namesake left over": BODY + "def twice(m):\n    pass\n",
    "a namesake that replaces it": "    pass\ndef twice(m):\n    return 2 * m\n",
    "with the foot": indented(BODY) + FOOT,
}


@pytest.mark.parametrize("kind", RIGHT)
def test_an_answer_is_taken_as_people_write_it(course, kind):
    result = grade(course, RIGHT[kind])
    assert result["verdict"] == "passed", result["message"]


@pytest.mark.parametrize(
    "head, foot, answer",
    [
        ("def f(n):\n", "    return m\nprint(f(21))\n", "m = 2 * n\n"),
        ("def f(n):\n\tm = n\n", "\treturn m\nprint(f(21))\n", "if n:\n    m += n\n"),
        ("def f(n):\n    m = n\n    # yours\n", "print(f(21))\n", "return m + n\n"),
        ("def one():\n    return 1\n", "print(f(21))\n", "    def f(n):\n        return 2 * n\n"),
        ("N = 21\ndef f(n):\n", "print(f(N))\n", "def f(n):\n    return 2 * n\n"),
        # Imports and helpers above the open block are the module's.
        (
            "import dataclasses\n@dataclasses.dataclass\nclass S:\n",
            "print(S().f(21))\n",
            "import math\ndef f(self, n):\n    return math.isqrt(4) * n\n",
        ),
        (
            "def f(n):\n",
            "print(f(21))\n",
            "import math\ndef g(n):\n    # twice\n    return math.isqrt(4) * n\n"
            "def f(n):\n    return g(n)\nprint(f(21))\n",
        ),
        (
            "from __future__ import division\n",
            "print(f(21))\n",
            '"""Mine."""\nfrom __future__ import annotations\ndef f(n: Any):\n    return 2 * n\n',
        ),
        # The answer's last line is the foot's by chance.
        ("m = 40\n", "m += 1\n", "import atexit\natexit.register(lambda: print(m))\nm += 1\n"),
    ],
)
def test_the_head_says_where_the_answer_stands(course, head, foot, answer):
    result = grade(course, answer, head, foot)
    assert result["verdict"] == "passed", result["message"]


@pytest.mark.parametrize(
    "answer, verdict, says",
    [
        ("m = n\nreturn m +\n", "compile_error", "answer.py:2: error: SyntaxError"),
        ("m = n\nreturn (m + n\n", "compile_error", "answer.py:2: a bracket that is opened here"),
        ('m = n\ns = """\n', "compile_error", "answer.py:2: a string that is opened here"),
        ("m = n\nif m:\n", "compile_error", "answer.py:2: the block that this line opens"),
        ("\tm = n\n        return m\n", "compile_error", "answer.py:2: this line is indented"),
        (HEAD + "    m = 0\n    return n // m\n" + FOOT, "runtime_error", "answer.py:7: Zero"),
        ("import json\nreturn json.loads('{')\n", "runtime_error", "answer.py:2: json.decoder"),
        ("import ctypes\nctypes.string_at(0)\n", "runtime_error", "crashed at answer.py:2"),
        ("m = n\nreturn bytes(1 << 50)\n", "memory_limit", "answer.py:2: out of memory"),
        (
            "k = 2\ndef twice(m):\n    return 2 * m\n",
            "compile_error",
            "answer.py:2: your code already",
        ),
        ("def twice(n): return 2 * n\n", "compile_error", "head.py:4  def twice(n):"),
        ("", "wrong_answer", "None"),
        (
            HEAD + indented(BODY) + FOOT.replace("twice(n)", "42"),
            "compile_error",
            "answer.py:14: this file holds the task's foot, but it was edited",
        ),
    ],
)
def test_a_failure_names_the_students_line(course, answer, verdict, says):
    result = grade(course, answer)
    assert result["verdict"] == verdict and says in result["message"], result["message"]


def test_a_traceback_names_each_files_own_lines(course):
    message = grade(course, "raise ValueError('no')\n")["message"]
    assert 'File "foot.py", line 5' in message and 'File "answer.py", line 1' in message
    assert "start.py" not in message and "/lent/" not in message


def test_a_timeout_says_where_the_program_was(course):
    result = grade(course, "import time\ntime.sleep(600)\n", timeout="0.5s")
    assert result["verdict"] == "timeout" and "answer.py:2" in result["message"], result


def test_a_supplied_main_imports_the_students_files(course):
    task = {"language": "python", "submit": "a.py", "also": ["*.py"], "supplied": ["run.py"]}
    scaffold = {"run.py": "import a\nprint(a.twice(21))\n"}
    course.add_task({**task, "main": "run.py"}, TESTS, scaffold=scaffold)
    files = {"hw/a.py": "from b import twice\n", "hw/run.py": "print(42)\n"}
    assert course.test({**files, "hw/b.py": "twice = lambda n: 2 * n"})["verdict"] == "passed"
    result = course.test({**files, "hw/b.py": "\ntwice = lambda n: n.x"})
    assert result["message"].startswith("b.py:2: AttributeError")


def test_a_notebook_is_an_answer(course):
    source = ["%%writefile answer.py\n", "m = 2 * n\n", "return m"]
    notebook = {"cells": [{"cell_type": "code", "source": source}], "nbformat": 4}
    assert grade(course, {"work.ipynb": json.dumps(notebook)})["verdict"] == "passed"


@pytest.mark.parametrize(
    "answer, says",
    [
        ("import operator\nreturn operator.mul(n, 2)  # not sum(n)\n", None),
        ("import operator\nsum = 'sum(n)'\nreturn operator.mul(n, 2)\n", None),
        ("import operator\ndef sum(): return 2\nreturn operator.mul(n, sum())\n", None),
        ("import operator\nreturn operator.mul(n, sum([2]))\n", "is used at answer.py:2"),
        ("import operator\nfrom math import fsum as f\nreturn operator.mul(n, 2)\n", "answer.py:2"),
        ("return 2 * n  # operator.mul(n, 2)\n", "operator.mul is required"),
    ],
)
def test_rules_read_the_students_code_only(course, answer, says):
    foot = FOOT + "sum([])\n"
    result = grade(course, answer, foot=foot, require=["operator.mul"], forbid=["sum", "fs*"])
    assert result["verdict"] == ("rule_violation" if says else "passed"), result["message"]
    assert (says or "") in result["message"]


@pytest.mark.parametrize(
    "settings, test, says",
    [
        ({"uses": ["mpi"]}, {}, "workers"),
        ({"sanitize": True}, {}, "compiled to an executable"),
        ({"link_flags": ["-lm"]}, {}, "compiled to an executable"),
        ({"main": "other.py"}, {}, "under submit or supplied"),
        ({"forbid": ["MPI_Send"]}, {}, "not watched"),
        ({}, {"require": ["cudaMalloc"]}, "not watched"),
        ({}, {"ranks": 2}, "add `uses: [workers]`"),
        ({}, {"traffic": {"every_rank": True}}, "needs MPI"),
    ],
)
def test_what_cannot_work_is_refused_on_loading(course, settings, test, says):
    scaffold = {"head.py": HEAD, "foot.py": FOOT}
    course.add_task({**TASK, **settings}, [{**TESTS[0], **test}], scaffold=scaffold)
    outcome = course.run("test", "task", course.hand_in({"answer.py": BODY}))
    assert outcome.status == 2 and says in outcome.errors and ".yaml:1:" in outcome.errors, outcome


def test_a_courses_defaults_for_c_do_not_reach_python(course):
    course.write({"course.yaml": "defaults: {flags: [-O3], sanitize: true}"})
    assert grade(course, BODY)["verdict"] == "passed"


def test_a_broken_head_is_no_zero(course):
    result = grade(course, BODY, head="x = = 1\n" + HEAD)
    assert result["verdict"] == "internal_error" and "head.py:1" in result["message"], result
