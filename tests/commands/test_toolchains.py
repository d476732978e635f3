"""Open MPI 4 and 5, a course's own toolchains, and tools that are missing."""

import json
import os
import shutil

import pytest
from courses import OPEN_MPI_5, PARGRADE, SOURCE, Executable, needs_open_mpi_5, write_files
from tiny_tasks import (
    PRINTS_42,
    WHOLE_MPI_PROGRAM,
    WHOLE_PROGRAM,
    assert_verdict,
    mpi_program,
    printing,
    program,
)

ON_OPEN_MPI_5 = {"PARGRADE_MPI": OPEN_MPI_5}
PRINTS_VERSION = mpi_program('printf("%d on %d\\n", OMPI_MAJOR_VERSION, ranks);')
OLD_BINDINGS = {"language": "c++", "uses": ["mpi"], "head": "head.cpp", "submit": "answer.cpp"}
OLD_HEAD = "#include <mpi.h>\n#include <cstdio>\nvoid start() { MPI::Init(); }\n"
OLD_ANSWER = {"answer.cpp": 'int main() { start(); std::puts("42"); MPI::Finalize(); }'}


@needs_open_mpi_5
@pytest.mark.parametrize("tool", [None, "make", "cmake"])
def test_course_yaml_chooses_open_mpi_5(course, tool):
    scaffold = {
        "Makefile": "p:\n\tmpicc main.c -o p\n",
        "CMakeLists.txt": "project(p C)\nfind_package(MPI REQUIRED)\nadd_executable(p main.c)\n"
        "target_link_libraries(p MPI::MPI_C)\n",
    }
    task = {**WHOLE_MPI_PROGRAM, "build": tool and {"tool": tool, "target": "p"}}
    tests = [{"name": "version", "ranks": 2, "expect": {"regex": "^5 on 2$"}}]
    course.add_task(task, tests, scaffold=scaffold).write({"course.yaml": f"mpi: {OPEN_MPI_5}"})
    assert_verdict(course.test({"main.c": PRINTS_VERSION}, env={"PARGRADE_MPI": None}), "passed")


@needs_open_mpi_5
@pytest.mark.parametrize(
    "task, answer", [("max-pooling", "answer.cpp"), ("derivative", "answer.c")]
)
def test_the_bundled_tasks_pass_on_open_mpi_5(course, task, answer):
    reference = SOURCE / "reference" / task / answer
    result = course.add_bundled(task).test(reference, "--visible", task=task, env=ON_OPEN_MPI_5)
    assert {run["verdict"] for run in result["runs"] if not run["hidden"]} == {"passed"}, result


@needs_open_mpi_5
@pytest.mark.slow
def test_the_bundled_tasks_verify_on_open_mpi_5(course):
    course.add_bundled("max-pooling").add_bundled("derivative")
    verified = course.run("verify", env=ON_OPEN_MPI_5)
    assert verified.status == 0, verified.output


def test_the_old_bindings_work_on_open_mpi_4(course):
    tests = [{"name": "version", "expect": {"regex": "^4 on 1$"}}]
    course.add_task(WHOLE_MPI_PROGRAM, tests, name="version")
    if course.test({"main.c": PRINTS_VERSION}, task="version")["verdict"] == "wrong_answer":
        pytest.skip("this machine's Open MPI is not version 4")
    course.add_task(OLD_BINDINGS, PRINTS_42, scaffold={"head.cpp": OLD_HEAD})
    assert_verdict(course.test(OLD_ANSWER), "passed")


@needs_open_mpi_5
@pytest.mark.parametrize(
    "head, reference, verdict",
    [
        (OLD_HEAD, OLD_ANSWER, "internal_error"),
        (OLD_HEAD, None, "internal_error"),
        (OLD_HEAD.replace("MPI::Init()", "MPI_Init(0, 0)"), None, "compile_error"),
    ],
)
def test_the_old_bindings_get_a_clear_word_on_open_mpi_5(course, head, reference, verdict):
    course.add_task(OLD_BINDINGS, PRINTS_42, scaffold={"head.cpp": head}, reference=reference)
    result = course.test(OLD_ANSWER, env=ON_OPEN_MPI_5)
    assert_verdict(result, verdict, "Open MPI 5 no longer has the C++ bindings")


def test_a_missing_open_mpi_is_no_zero(course):
    course.add_task(WHOLE_MPI_PROGRAM, PRINTS_42)
    result = course.test({"main.c": PRINTS_VERSION}, env={"PARGRADE_MPI": course.folder})
    assert_verdict(result, "skipped", "lacks mpicc", "PARGRADE_MPI")
    assert result["status"] == 3


def test_a_missing_compiler_is_no_zero(course):
    course.write({"toolchains/c.yaml": "compiler: [absent-cc]\ninstall: ask the staff"})
    result = course.add_task(WHOLE_PROGRAM, PRINTS_42).test({"main.c": printing("42")})
    assert_verdict(result, "skipped", "absent-cc is not installed (ask the staff)")
    assert result["status"] == 3


def test_a_course_adds_to_a_bundled_toolchain(course):
    own = """
        flags: [-DBASE=40]
        when:
          openmp: {rank_environment: {MORE: "{threads}"}}
          mpi: {flags: [-fnot-used]}
        """
    tests = [{**PRINTS_42[0], "threads": 2}]
    course.add_task({**WHOLE_PROGRAM, "uses": ["openmp"]}, tests)
    answer = {"main.c": program('printf("%d\\n", BASE + atoi(getenv("MORE")));')}
    assert_verdict(course.write({"toolchains/c.yaml": own}).test(answer), "passed")
    course.write({"toolchains/c.yaml": own.replace("40", "50")})
    assert_verdict(course.test(answer), "wrong_answer")


def test_a_toolchain_extends_another_and_gives_advice(course):
    own = "extends: c\nflags: -Werror=vla\nadvice: {log: -Werror=vla, say: 'Use {malloc}.'}"
    course.write({"toolchains/strict.yaml": own})
    course.add_task({**WHOLE_PROGRAM, "language": "strict"}, PRINTS_42)
    assert_verdict(course.test({"main.c": printing("42")}), "passed")
    assert_verdict(
        course.test({"main.c": program("int a[argc];")}), "compile_error", "Use {malloc}"
    )


def test_a_compiler_outside_the_system_is_brought_into_the_sandbox(course):
    compiler = course.folder / "tools/bin/our-cc"
    compiler.parent.mkdir(parents=True)
    compiler.write_text('#!/bin/sh\nexec gcc -DOURS=42 "$@"\n')
    compiler.chmod(0o755)
    own = f"sources: [.c]\ncompiler: [our-cc]\nsearch: [{compiler.parent}]"
    course.write({"toolchains/ours.yaml": own})
    course.add_task({**WHOLE_PROGRAM, "language": "ours"}, PRINTS_42)
    assert_verdict(course.test({"main.c": program('printf("%d\\n", OURS);')}), "passed")


FORTRAN = "sources: [.f90]\ncompiler: [gfortran]\nflags: [-O2]\n"


@pytest.mark.skipif(not shutil.which("gfortran"), reason="gfortran is not installed")
def test_another_language(course):
    task = {"language": "fortran", "submit": "answer.f90", "foot": "foot.f90"}
    course.add_task(task, PRINTS_42, scaffold={"foot.f90": "print '(i0)', n\nend\n"})
    course.write({"toolchains/fortran.yaml": FORTRAN})
    assert_verdict(course.test({"answer.f90": "n = 42"}), "internal_error", "empty_program")
    course.write({"toolchains/fortran.yaml": FORTRAN + "empty_program: end\n"})
    assert_verdict(course.test({"answer.f90": "n = 42"}), "passed")
    assert_verdict(course.test({"answer.f90": "n = 41"}), "wrong_answer")
    assert_verdict(course.test({"answer.f90": "n = ("}), "compile_error", "answer.f90:1")


@pytest.mark.parametrize(
    "text, place, cause",
    [
        ("extends: c\nflag: [-O3]", "2:1", 'did you mean "flags"'),
        ("extends: c\nwhen: {opnmp: {}}", "2:8", 'did you mean "openmp"'),
        ("extends: c\nwhen: {mpi: {lancher: x}}", "2:14", 'did you mean "launcher"'),
        ("extends: c\nflags: ['-I{roots}']", "2:9", 'did you mean "root"'),
        ("extends: c\nmounts: [tools]", "2:10", "absolute path"),
        ("extends: c\nparts: {x: {sources: [gone], steps: [[true]]}}", "2:23", "gone"),
        ("extends: cc", "1:10", "no toolchains/cc.yaml"),
        ("extends: own", "1:10", "circle"),
        ("compiler: [gcc]\nsources: [c]", "2:11", "with its dot"),
        ("sources: [.c]", "1:1", '"compiler"'),
        ("", "1:1", '"compiler"'),
        ("flags: [-O2", "1:", "]"),
    ],
)
def test_a_faulty_toolchain_file_is_refused_with_its_place(course, text, place, cause):
    course.write({"toolchains/own.yaml": text})
    course.add_task({**WHOLE_PROGRAM, "language": "own"}, PRINTS_42)
    outcome = course.run("test", "task", course.hand_in({"main.c": printing("42")}))
    assert outcome.status == 2
    assert f"toolchains/own.yaml:{place}" in outcome.errors and cause in outcome.errors


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can lay a file over /etc")
def test_a_build_reads_the_profile_that_debians_nvcc_keeps_in_etc(course):
    overlay = f"mount -t overlay -o lowerdir={course.folder}/etc:/etc none /etc"
    script = f"""#!/bin/sh
        exec unshare --mount sh -c '{overlay} && exec "$0" "$@"' {PARGRADE} "$@" """
    write_files(course.folder, {"etc/nvcc.profile": '"42"', "pargrade": Executable(script)})
    answer = {"main.c": program('puts(\n#include "/etc/nvcc.profile"\n);')}
    result = course.add_task(WHOLE_PROGRAM, PRINTS_42).test(
        answer, program=course.folder / "pargrade"
    )
    assert_verdict(result, "passed")


REFUSING_NVCC = """#!/bin/sh
[ "$1" != --version ] || exec echo release 13.0
for source; do :; done
echo "$source(2): error: not today" >&2
exit 1
"""


def test_an_nvcc_that_is_installed_later_judges_what_was_built_before(course):
    tools = course.folder / "tools"
    emulated = {
        "mounts": [str(tools)],
        "environment": {"PARGRADE_CUDA_CPU_NVCC": str(tools / "nvcc")},
    }
    course.write({"toolchains/cuda.yaml": json.dumps({"when": {"emulated": emulated}})})
    task = {"language": "cuda", "submit": "main.cu"}
    course.add_task(task, PRINTS_42, reference={"main.cu": printing("42")})
    write_files(tools, {})
    assert "passed" in course.run("verify", "--emulate").output

    write_files(tools, {"nvcc": Executable(REFUSING_NVCC)})
    assert "not today (says nvcc)" in course.run("verify", "--emulate").output
