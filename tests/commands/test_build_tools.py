"""Builds by make and CMake, and the secret library."""

import json
import shutil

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
    mpi_program,
    printing,
    program,
)

TOOLS = ["make", "cmake"]
PROJECT = "cmake_minimum_required(VERSION 3.16)\nproject(p C)\n"


def build_file(tool, sources, flags=""):
    if tool == "cmake":
        options = flags.replace("-I", "-I${CMAKE_SOURCE_DIR}/")
        text = f"{PROJECT}add_compile_options({options})\nadd_executable(solver {sources})\n"
        return {"CMakeLists.txt": text}
    objects = sources.replace(".c", ".o")
    return {"Makefile": f"CFLAGS = -MMD {flags}\nsolver: {objects}\n\t$(CC) $^ -o $@\n"}


def recipe(tool, **more):
    return {"tool": tool, "target": "solver", **more}


@pytest.mark.parametrize("tool", TOOLS)
def test_the_tasks_build_files_are_used_and_lines_are_the_students(course, tool):
    add_framed(course, build_file(tool, "answer.c", "-DFACTOR=2"), build=recipe(tool))
    own = build_file(tool, "answer.c", "-DFACTOR=3")
    assert_verdict(course.test({**own, "answer.c": TWICE.replace("2", "FACTOR")}), "passed")
    assert_verdict(course.test({"hw 1/answer.c": CRASHES_IN_LINE_2}), "runtime_error", "answer.c:2")
    result = course.test({"hw 1/answer.c": BROKEN_IN_LINE_2})
    assert_verdict(result, "compile_error", "return 2 * m;")
    assert result["message"].startswith("answer.c:2:")


@pytest.mark.parametrize("tool", TOOLS)
def test_a_students_own_build_files(course, tool):
    course.add_task({**WHOLE_PROGRAM, "build": recipe(tool, student_files=True)}, PRINTS_42)
    files = {**build_file(tool, "src/main.c src/twice.c"), "src/main.c": HEAD + FOOT}
    assert_verdict(course.test({**files, "src/twice.c": TWICE}), "passed")
    crashed = course.test({**files, "src/twice.c": CRASHES_IN_LINE_2})
    assert_verdict(crashed, "runtime_error", "src/twice.c:2")
    assert_verdict(course.test(files), "compile_error", "twice.")


def test_a_students_makefile_that_builds_nothing(course):
    course.add_task({**WHOLE_PROGRAM, "build": recipe("make", student_files=True)}, PRINTS_42)
    hand_in = course.hand_in({"main.c": printing("42"), "Makefile": "solver:\n\ttrue\n"})
    shutil.copy("/bin/true", hand_in / "solver")
    assert_verdict(course.test(hand_in), "compile_error", "no executable named solver")
    assert course.test({"main.c": printing("41")})["score"] == 0


@pytest.mark.parametrize(
    "files",
    [
        {"Makefile": "solver: | o\n\tcc main.c -o solver\no:\n\tmkdir o\n", "o/notes.txt": ""},
        {
            "Makefile": "solver:\n\tcc -c main.c -o build/a.o\n\tcc build/a.o -o solver\n",
            "build/.gitkeep": "",
        },
        {
            "Makefile": "solver: main.s\n\tcc main.s -o solver\nmain.s:\n\tcc -S main.c\n",
            "main.s": "stale",
        },
    ],
)
def test_what_a_makefile_finds_at_home_does_not_matter(course, files):
    course.add_task({**WHOLE_PROGRAM, "build": recipe("make", student_files=True)}, PRINTS_42)
    assert_verdict(course.test({**files, "main.c": printing("42")}), "passed")


def test_cmakes_executable_is_found_in_a_subfolder(course):
    course.add_task({**WHOLE_PROGRAM, "build": recipe("cmake", student_files=True)}, PRINTS_42)
    files = {
        "CMakeLists.txt": PROJECT + "add_subdirectory(src)",
        "src/CMakeLists.txt": "add_executable(solver main.c)",
    }
    assert_verdict(course.test({**files, "src/main.c": printing("42")}), "passed")


@pytest.mark.parametrize(
    "files",
    [
        {"Makefile": "solver:\n\tcc -shared twice.c -o libt.so\n\tcc main.c -L. -lt -o solver\n"},
        {
            "CMakeLists.txt": PROJECT + "add_library(t SHARED twice.c)\n"
            "set_target_properties(t PROPERTIES VERSION 1.2 SOVERSION 1)\n"
            "add_executable(solver main.c)\ntarget_link_libraries(solver t)\n"
        },
    ],
)
def test_a_shared_library_of_the_builds_reaches_the_run(course, files):
    tool = "make" if "Makefile" in files else "cmake"
    course.add_task({**WHOLE_PROGRAM, "build": recipe(tool, student_files=True)}, PRINTS_42)
    assert_verdict(course.test({**files, "main.c": HEAD + FOOT, "twice.c": TWICE}), "passed")


def test_a_students_makefile_that_never_ends(course):
    task = {**WHOLE_PROGRAM, "build": recipe("make", student_files=True), "build_timeout": "300ms"}
    files = {"main.c": printing("42"), "Makefile": "solver:\n\tsleep 100\n"}
    assert_verdict(course.add_task(task, PRINTS_42).test(files), "compile_error", "time limit")


def test_a_makefile_gets_the_tasks_flags_and_keeps_its_own_optimisation(course):
    makefile = "all:\n\tmkdir -p bin\n\tgcc -O0 main.c -o bin/solver\n"
    build = {"tool": "make", "executable": "bin/solver"}
    task = {**WHOLE_PROGRAM, "uses": ["openmp"], "build": build, "flags": ['-DNAME="it\'s"']}
    course.add_task(task, PRINTS_42, scaffold={"Makefile": makefile})
    body = """#if defined _OPENMP && !defined __OPTIMIZE__
              printf("%g\\n", strlen(NAME) + 37 + __builtin_cbrt(argc));
              #endif"""
    assert_verdict(course.test({"main.c": program(body)}), "passed")


@pytest.mark.parametrize("tool", TOOLS)
def test_rules_see_the_source_as_the_build_compiles_it(course, tool):
    task = {**WHOLE_PROGRAM, "build": recipe(tool, student_files=True)}
    course.add_task({**task, "require": ["atoi"], "forbid": ["atol"]}, PRINTS_42)
    main = "#include <read.h>\n" + program('printf("%d\\n", (int)READ("42"));')
    files = {"src/main.c": main, "include/read.h": "", "old.c": program('atol("1");')}
    right = course.test({**files, **build_file(tool, "src/main.c", "-Iinclude -DREAD=atoi")})
    assert_verdict(right, "passed")
    wrong = course.test({**files, **build_file(tool, "src/main.c", "-Iinclude -DREAD=atol")})
    assert_verdict(wrong, "rule_violation", "atol is forbidden", "src/main.c:6", "atoi is required")


def test_rules_hold_for_a_compiler_that_is_called_by_its_path_or_in_another_folder(course):
    task = {**WHOLE_PROGRAM, "build": recipe("make", student_files=True), "forbid": ["atol"]}
    course.add_task(task, PRINTS_42)
    source = {"src/main.c": program('printf("%ld\\n", atol("42"));')}
    for command in ("/usr/bin/cc src/main.c -o solver", "cd src && cc main.c -o ../solver"):
        result = course.test({**source, "Makefile": f"solver:\n\t{command}\n"})
        assert_verdict(result, "rule_violation", "src/main.c:5")


MPI_BUILD_FILES = {
    "make": {"Makefile": "solver: main.c\n\tmpicc main.c -o solver\n"},
    "cmake": {
        "CMakeLists.txt": f"{PROJECT}find_package(MPI REQUIRED)\nadd_executable(solver main.c)\n"
        "target_link_libraries(solver MPI::MPI_C)\n"
    },
}


@pytest.mark.parametrize("tool", TOOLS)
def test_mpi_calls_are_traced_to_their_lines(course, tool):
    task = {**WHOLE_PROGRAM, "uses": ["mpi"], "build": recipe(tool)}
    tests = [
        {"name": "free", "ranks": 2, "require": "MPI_Barrier", "expect": {"regex": "^1 of 2$"}},
        {"name": "bound", "ranks": 2, "forbid": "MPI_Barrier", "expect": []},
    ]
    course.add_task(task, tests, scaffold=MPI_BUILD_FILES[tool])
    body = 'MPI_Barrier(MPI_COMM_WORLD);\nprintf("%d of %d\\n", rank, ranks);'
    free, bound = course.test({"main.c": mpi_program(body)})["runs"]
    assert_verdict(free, "passed")
    assert_verdict(bound, "rule_violation", "called at main.c:10")


LIBRARY = {
    "oracle.c": '#include "hidden.h"\nint oracle(void) { return HIDDEN; /* TOP-SECRET */ }\n',
    "hidden.h": "#define HIDDEN 21 /* TOP-SECRET */\n",
    "answer.c": TWICE,
}
ASKS_THE_ORACLE = {"foot.c": "int oracle(void);\n" + FOOT.replace("21", "oracle()")}


@pytest.mark.parametrize("tool", [None, *TOOLS])
def test_the_library_is_linked_and_cannot_be_replaced(course, tool):
    scaffold = {**ASKS_THE_ORACLE, **(build_file(tool, "answer.c") if tool else {})}
    add_framed(course, scaffold, LIBRARY, library="oracle.c", build=tool and recipe(tool))
    assert_verdict(course.test({"answer.c": TWICE}), "passed")
    own_oracle = "int twice(int n) { return n; }\nint oracle(void) { return 42; }\n"
    assert_verdict(course.test({"answer.c": own_oracle}), "compile_error", "multiple definition")


def test_the_librarys_source_is_nowhere_to_be_seen(course):
    search = "! grep -rs 'TOP-[S]ECRET' ../.."
    makefile = f"solver:\n\ttest -d ../../lent/library\n\t{search}\n\tcc answer.c -o solver\n"
    scaffold = {**ASKS_THE_ORACLE, "Makefile": makefile}
    add_framed(course, scaffold, LIBRARY, library="oracle.c", build=recipe("make"))
    assert_verdict(course.test({"answer.c": TWICE}), "passed")
    assert_verdict(course.test({"answer.c": '#include "hidden.h"\n'}), "compile_error", "No such")


def test_the_library_is_compiled_once_and_again_when_it_changes(course):
    # This compiler leaves a different stamp in all that it compiles.
    stamping = "compiler: [sh, -c, 'exec gcc -DSTAMP=$(date +%s%N) \"$@\"', sh]"
    library = {"oracle.c": "long stamp = STAMP;\n"}
    tests = [{"name": "stamp", "expect": {"not_regex": "."}}]
    course.add_task({**WHOLE_PROGRAM, "library": "oracle.c"}, tests, reference=library)
    course.write({"toolchains/c.yaml": stamping})

    def stamp(remark):
        body = f'extern long stamp; printf("%ld\\n", stamp); // {remark}'
        result = course.test({"main.c": program(body)})
        assert_verdict(result, "wrong_answer")
        return result["message"]

    first = stamp("one student")
    assert stamp("another") == first
    course.write({"reference/task/oracle.c": library["oracle.c"] + "int more;\n"})
    assert stamp("one student") != first


def test_a_library_that_does_not_build_is_not_the_students_fault(course):
    library = {**LIBRARY, "oracle.c": "int oracle(void) { return 21 /* TOP-SECRET */ }"}
    result = add_framed(course, ASKS_THE_ORACLE, library, library="oracle.c").test(
        {"answer.c": TWICE}
    )
    assert_verdict(result, "internal_error", "library", "oracle.c:1")
    assert "TOP-SECRET" not in json.dumps(result)


def test_a_build_file_with_another_name(course):
    makefile = build_file("make", "answer.c", "-DFACTOR=2")["Makefile"]
    add_framed(course, {"p2.Makefile": makefile}, build={"file": "p2.Makefile", "target": "solver"})
    files = {"answer.c": TWICE.replace("2", "FACTOR"), "p2.Makefile": "solver:\n\tfalse\n"}
    assert_verdict(course.test(files), "passed")

    build = recipe("make", file="p2.Makefile", student_files=True)
    course.add_task({**WHOLE_PROGRAM, "build": build}, PRINTS_42)
    makefile = build_file("make", "main.c")["Makefile"]
    files = {"main.c": printing("42"), "Makefile": "solver:\n\tfalse\n"}
    assert_verdict(course.test(files), "missing", "there is no p2.Makefile beside main.c")
    for name in ("p2.Makefile", "P2.makefile"):
        assert_verdict(course.test({**files, name: makefile}), "passed")


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize("key", ["target", "executable"])
def test_a_students_build_file_that_builds_another_target(course, tool, key):
    build = {"tool": tool, key: "wanted", "student_files": True}
    course.add_task({**WHOLE_PROGRAM, "build": build}, PRINTS_42)
    result = course.test({**build_file(tool, "main.c"), "main.c": printing("42")})
    assert_verdict(result, "compile_error", "named wanted")
    assert result["message"].splitlines()[0].endswith(("builds solver", "it built solver"))
