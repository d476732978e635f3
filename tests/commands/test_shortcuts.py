"""Short cuts change no result, and each falls back to the plain way when it is broken."""

import json
import re
import sqlite3
from contextlib import closing

import pytest
from courses import SOURCE, write_files
from tiny_tasks import FOOT, PRINTS_42, TWICE, WHOLE_MPI_PROGRAM, mpi_program

FRAMED = {"language": "c++", "head": "head.cpp", "foot": "foot.cpp", "submit": "answer.cpp"}
HEAD = """#define NDEBUG
#include <cassert>
// The rest is for the foot.
#include <cstdio>
#undef NDEBUG
#include <cstdlib>
int twice(int n);
"""
ALL = {"precompiled"}


def add_task(course, head=HEAD, **settings):
    scaffold = {"head.cpp": head, "foot.cpp": FOOT}
    return course.add_task({**FRAMED, **settings}, PRINTS_42, scaffold=scaffold)


def twice(body, before=""):
    return f"{before}int twice(int n) {{\n    {body}\n    return 2 * n;\n}}\n"


def grade(course, answers, *flags, task="task", file="answer.cpp", **options):
    """By name: the verdict, and that of each run with its message, times aside."""
    rows = [f"{name},{course.hand_in({file: text})}\n" for name, text in answers.items()]
    roster = write_files(course.folder, {"roster.csv": "id,repo\n" + "".join(rows)}) / "roster.csv"
    outcome = course.run("grade", task, "--roster", roster, *flags, **options)
    assert outcome.status == 0, outcome
    results = course.run("export", task, "--format", "json", **options).json["students"]
    return {
        result["id"]: [
            (part["verdict"], re.sub(r"after [\d.]+ m?s", "", part["message"]))
            for part in [result, *result["runs"]]
        ]
        for result in results
    }


def verdicts(results):
    return {name: parts[0][0] for name, parts in results.items()}


def builds(course):
    """The short cuts that each stored build took."""
    with closing(sqlite3.connect(course.root / ".pargrade/state.db")) as state:
        rows = state.execute("SELECT facts FROM evidence").fetchall()
    facts = [json.loads(text) for (text,) in rows]
    return [set(each.get("shortcuts", [])) for each in facts if each.get("built")]


def compare_both_ways(course, cases, **options):
    """`cases` is {name: (answer, verdict)}. Returns the results and the short cuts taken."""
    answers = {name: answer for name, (answer, _) in cases.items()}
    quick = grade(course, answers, **options)
    taken = builds(course)
    assert verdicts(quick) == {name: verdict for name, (_, verdict) in cases.items()}, quick
    assert grade(course, answers, "--no-shortcuts", **options) == quick
    now = builds(course)
    assert sum(map(bool, now)) == sum(map(bool, taken)) <= len(now) - len(taken)
    return quick, taken


def shortcuts_of_a_right_answer(course, **options):
    assert verdicts(grade(course, {"right": TWICE}, **options)) == {"right": "passed"}
    (taken,) = builds(course)
    return taken


def test_builds_with_and_without_give_the_same_results(course):
    crash = "*(volatile int *)0 = n;"
    cases = {
        "right": (TWICE, "passed"),
        "wrong": (twice("n++;"), "wrong_answer"),
        "heads-macro": (twice("assert(n < 0);"), "passed"),
        "own-include": (twice("assert(n < 0);", "#include <cassert>\n"), "runtime_error"),
        "own-macro": (twice("n = getchar;", "#define getchar 21\n"), "passed"),
        "foots-macro": (twice("", '#define printf(...) puts("42")\n'), "rule_violation"),
        "forbidden": (twice("n = putchar(n);"), "rule_violation"),
        "crash": (twice(crash), "runtime_error"),
        "warned": (twice(f'char *text = "a"; {crash}'), "runtime_error"),
        "linker-warned": (twice(f"tmpnam(nullptr); {crash}"), "runtime_error"),
        "undeclared": (twice("m = n;"), "compile_error"),
        "clash-with-header": (twice("", "int fopen;\n"), "compile_error"),
        "undefined": (twice("n = other();", "int other();\n"), "compile_error"),
    }
    results, taken = compare_both_ways(add_task(course, forbid=["putchar"]), cases)
    assert "answer.cpp:2" in results["crash"][1][1]
    assert "the compiler had warned" in results["warned"][1][1]
    assert "undefined reference to `other()'" in results["undefined"][0][1]
    assert taken.count(ALL) == len(taken)


def test_launches_with_and_without_give_the_same_results(course):
    surroundings = """const char *sources = getenv("HWLOC_COMPONENTS");
if (!strstr(getenv("LD_PRELOAD"), "nodelay") && !(sources && strstr(sources, "x86"))) puts("ok");"""
    cases = {
        "right": (mpi_program(surroundings), "passed"),
        "crash": (mpi_program("if (rank) *(volatile int *)0 = 1;"), "runtime_error"),
        "deadlock": (mpi_program("if (rank) MPI_Barrier(MPI_COMM_WORLD);"), "deadlock"),
    }
    task = {**WHOLE_MPI_PROGRAM, "timeout": "60s"}
    course.add_task(task, [{"name": "t", "ranks": 2, "expect": [{"regex": "^ok\nok$"}]}])
    compare_both_ways(course, cases, file="main.c")


@pytest.mark.slow
def test_the_mpi_bindings_with_and_without_give_the_same_results(course):
    right = (SOURCE / "bench/data/max-pooling.cpp").read_text()
    start = "    Layout layout;\n"
    waits = "MPI::Comm *volatile all = &MPI::COMM_WORLD; all->Recv(&layout, 1, MPI::CHAR, 0, 9);\n"
    cases = {
        "right": (right, "passed"),
        "deadlock": (right.replace(start, start + waits), "deadlock"),
        "wrong": (right.replace("rank / grid.side", "0"), "wrong_answer"),
        "misspelt": (right.replace("Commit", "commit"), "compile_error"),
    }
    course.add_bundled("max-pooling")
    results, taken = compare_both_ways(course, cases, task="max-pooling")
    assert "answer.cpp:9" in results["deadlock"][1][1]
    assert taken.count(ALL | {"prebuilt"}) == len(taken) - 1, "all but the generator"


def test_short_cuts_move_no_variable(course):
    answer = """double zeroed[64];
int given[5] = {1};
extern char __executable_start, _end;
int twice(int n) {
    char *start = &__executable_start;
    fprintf(stderr, "at %td %td %td %td\\n", (char *)zeroed - start, (char *)given - start,
            (char *)&stderr - start, &_end - start);
    exit(n);
}
"""
    results, taken = compare_both_ways(add_task(course), {"ann": (answer, "runtime_error")})
    assert re.search(r"at \d+ \d+ \d+ \d+", results["ann"][1][1]) and taken == [ALL]


def test_a_library_under_flags_links_as_it_does_the_plain_way(course):
    answer = twice("n += omp_get_thread_num();", 'extern "C" int omp_get_thread_num();\n')
    add_task(course, flags=["-Wl,--as-needed", "-lgomp"])
    compare_both_ways(course, {"ann": (answer, "compile_error")})


def test_a_short_cut_that_fails_its_check_is_left_out(course):
    broken = {"when": {"shortcuts": {"precompile": ["--absent"]}}}
    add_task(course).write({"toolchains/c++.yaml": json.dumps(broken)})
    assert shortcuts_of_a_right_answer(course) == set()


def test_a_damaged_short_cut_is_made_again(course):
    own = {"XDG_CACHE_HOME": course.folder / "cache"}
    assert shortcuts_of_a_right_answer(add_task(course), env=own) == ALL
    (path,) = (course.folder / "cache").rglob("head.h.gch")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 3])
    assert verdicts(grade(course, {"other": twice(";")}, env=own))["other"] == "passed"
    assert builds(course) == [ALL, ALL]


def test_flags_that_let_the_students_files_stand_in_for_headers_precompile_nothing(course):
    assert shortcuts_of_a_right_answer(add_task(course, flags=["-I."])) == set()


def add_installed_header(course, text):
    """A head that includes a library's header, whose inline functions are to be prebuilt."""
    folder = write_files(course.folder / "sample-library", {"sample.h": text})
    toolchain = {"mounts": [str(folder)], "when": {"shortcuts": {"prebuilt": ["/sample-library/"]}}}
    add_task(course, head="#include <cstdio>\n#include <sample.h>\n", flags=[f"-I{folder}"])
    course.write({"toolchains/c++.yaml": json.dumps(toolchain)})
    return {"XDG_CACHE_HOME": course.folder / "cache"}


def test_prebuilt_functions_follow_their_header_and_construct_nothing_twice(course):
    header = """inline int made = 0;
static int counted = ++made;
struct Scale { virtual int of(int n) { return %d * made * n; } };
"""
    answer = "int twice(int n) { Scale scale, *volatile far = &scale; return far->of(n); }\n"
    own = add_installed_header(course, header % 2)
    assert verdicts(grade(course, {"first": answer}, env=own))["first"] == "passed"
    add_installed_header(course, header % 20)
    assert verdicts(grade(course, {"next": f"{answer};"}, env=own))["next"] == "wrong_answer"
    assert builds(course) == [ALL | {"prebuilt"}] * 2


def test_a_header_that_cannot_be_prebuilt_is_compiled_as_ever(course):
    own = add_installed_header(course, "int defined_in_a_header;\n")
    assert shortcuts_of_a_right_answer(course, env=own) == set()


def test_runs_are_launched_the_plain_way_where_the_short_cuts_fail(course):
    broken = {"when": {"mpi+shortcuts": {"environment": {"OMPI_MCA_pml": "absent"}}}}
    course.add_task(WHOLE_MPI_PROGRAM, [{"name": "t", "ranks": 2, "expect": [{"regex": "^ob1$"}]}])
    course.write({"toolchains/c.yaml": json.dumps(broken)})
    result = course.test({"main.c": mpi_program('puts(getenv("OMPI_MCA_pml"));')})
    assert (result["verdict"], result["message"]) == ("passed", "")


CRASHES_IN_FINALIZE = """#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
static int last_words(MPI_Comm comm, int key, void *value, void *state) {
    return open("%s", O_CREAT | %s, 0600) < 0 ? 0 : *(volatile int *)0;
}
int main(int argc, char **argv) {
    int key;
    MPI_Init(&argc, &argv);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, last_words, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    puts("done");
    MPI_Finalize();
}
"""


@pytest.mark.parametrize("flag, verdict", [("O_EXCL", "passed"), ("0", "runtime_error")])
def test_a_crash_while_mpi_shuts_down_counts_only_if_it_comes_again(course, flag, verdict):
    course.add_task(WHOLE_MPI_PROGRAM, [{"name": "t", "ranks": 2, "expect": [{"regex": "done"}]}])
    marker = course.folder / "crashed"
    result = course.test({"main.c": CRASHES_IN_FINALIZE % (marker, flag)}, "--no-sandbox")
    assert marker.exists() and result["verdict"] == verdict, result


def test_a_head_that_includes_a_lent_header_is_precompiled_without_a_sandbox(course):
    add_task(course, "#include <mpi.h>\n" + HEAD, uses=["mpi"])
    answer = twice("MPI_Init(0, 0); MPI_Finalize();", "#include <mpi.h>\n")
    assert verdicts(grade(course, {"right": answer}, "--no-sandbox")) == {"right": "passed"}
    assert any(ALL <= taken for taken in builds(course))
