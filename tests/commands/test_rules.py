"""require, forbid and traffic go by what the student's own code really calls."""

import re

import pytest
from programs import mpi_program, mpi_task, serial_program, serial_task

HEAD = """#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
static void from_the_head(int *in, int *out) {
    MPI_Reduce(in, out, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
}
#define ARGUMENTS &in, &out, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD
"""
FOOT = """int main(int argc, char **argv) {
    int in = 1, out = 0, rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int sum = total(rank + 1);
    MPI_Reduce(ARGUMENTS);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        printf("%d\\n", sum);
    return MPI_Finalize();
}
"""
BY_HAND = "MPI_Allreduce(&in, &out, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);"


def judge(course, body, before="", language="c", **rules):
    suffix = {"c": "c", "c++": "cpp"}[language]
    task = {"language": language, "uses": ["mpi"], "submit": f"answer.{suffix}", **rules}
    course.add_task(
        {**task, "head": "head.txt", "foot": "foot.txt"},
        [{"name": "t", "ranks": 2, "expect": [{"regex": "^3$"}]}],
        scaffold={"head.txt": HEAD, "foot.txt": FOOT},
    )
    source = f"{before}\nint total(int in) {{ int out = 0;\n{body}\nreturn out; }}\n"
    return course.test({f"answer.{suffix}": source})


@pytest.mark.parametrize(
    "before, body",
    [
        ("", "MPI_Reduce(ARGUMENTS);"),
        ("", "PMPI_Reduce(ARGUMENTS);"),
        ("#define GLUE(a, b) a##b", "GLUE(MPI_Re, duce)(ARGUMENTS);"),
        ("__typeof__(MPI_Reduce) *volatile hidden = MPI_Reduce;", "hidden(ARGUMENTS);"),
        ("", 'int (*found)() = dlsym(0, "PMPI_Re" "duce"); found(ARGUMENTS);'),
    ],
)
def test_no_spelling_gets_round_forbid(course, before, body):
    result = judge(course, body, before, forbid=["MPI_Reduce"])
    assert (result["verdict"], result["score"]) == ("rule_violation", 0)
    assert "MPI_Reduce is forbidden" in result["message"] and "answer.c:3" in result["message"]
    assert "the output was right" in result["message"]


def test_the_bindings_do_not_get_round_forbid(course):
    body = "MPI::COMM_WORLD.Reduce(&in, &out, 1, MPI::INT, MPI::SUM, 0);"
    result = judge(course, body, language="c++", forbid=["MPI_Reduce"])
    assert result["verdict"] == "rule_violation"
    assert "answer.cpp:3" in result["message"]


@pytest.mark.parametrize(
    "body",
    [f'/* MPI_Reduce(x) */ (void)"MPI_Reduce(y)"; {BY_HAND}', "from_the_head(&in, &out);"],
)
def test_words_and_the_scaffolds_calls_are_not_forbidden(course, body):
    assert judge(course, body, forbid=["MPI_Reduce"])["verdict"] == "passed"


@pytest.mark.parametrize(
    "body",
    [BY_HAND, "from_the_head(&in, &out);", f"if (in > 99) MPI_Reduce(ARGUMENTS); {BY_HAND}"],
)
def test_only_a_real_call_of_the_students_meets_require(course, body):
    result = judge(course, body, require=["MPI_Reduce"])
    assert result["verdict"] == "rule_violation"
    assert "MPI_Reduce is required" in result["message"]


def test_a_required_call_on_one_rank_is_enough(course):
    body = f"if (in == 2) MPI_Wtime(); {BY_HAND}"
    assert judge(course, body, require=["MPI_Wtime"])["verdict"] == "passed"


def test_a_broken_rule_comes_before_a_wrong_answer_and_both_are_told(course):
    result = judge(course, "out = 7;", require=["MPI_Send"])
    assert result["verdict"] == "rule_violation"
    assert "MPI_Send" in result["message"] and "^3$" in result["message"]


def test_a_call_that_one_test_forbids_may_serve_another(course):
    tests = [
        {"name": "with", "ranks": 2, "args": ["x"], "require": ["MPI_Barrier"], "expect": []},
        {"name": "without", "ranks": 2, "forbid": ["MPI_Barrier"], "expect": []},
    ]
    course.add_task(mpi_task(), tests)
    source = mpi_program("if (argc > 1) MPI_Barrier(MPI_COMM_WORLD);")
    assert course.test({"answer.c": source})["verdict"] == "passed"
    course.add_task(mpi_task(), tests[1:])
    assert course.test({"answer.c": source})["verdict"] == "passed"
    course.add_task(mpi_task(forbid=["MPI_Barrier"]), [{"name": "t", "ranks": 2, "expect": []}])
    assert course.test({"answer.c": source})["verdict"] == "rule_violation"


def test_library_functions_are_ruled_by_the_source(course):
    course.add_task(serial_task(forbid=["qsort"], require=["puts"]), [{"name": "t", "expect": []}])
    sorts = course.test({"answer.c": serial_program('puts("");\nqsort(argv, 0, 8, 0);')})
    assert sorts["verdict"] == "rule_violation" and "answer.c:2" in sorts["message"]
    silent = course.test({"answer.c": serial_program("")})
    assert silent["verdict"] == "rule_violation" and "puts is required" in silent["message"]
    assert course.test({"answer.c": serial_program('int qsort = 0; puts("");')})["status"] == 0


PASS_ON = """char data[64] = {0};
if (rank == 0) MPI_Send(data, 64, MPI_CHAR, 1, 0, MPI_COMM_WORLD);
if (rank == 1) MPI_Recv(data, 64, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);"""


def test_traffic_bounds(course):
    bounds = [
        (2, {"every_rank": True, "sizes": [64], "max_messages": 1, "min_bytes": 64}, ""),
        (3, {"every_rank": True}, "rank 2 neither sent nor received"),
        (
            2,
            {"sizes": [65], "min_messages": 2},
            "65 bytes is required, but none was sent; the messages sent had 64 bytes\n"
            "the ranks sent 1",
        ),
    ]
    tests = [
        {"name": f"t{i}", "ranks": ranks, "traffic": traffic}
        for i, (ranks, traffic, _) in enumerate(bounds)
    ]
    course.add_task(mpi_task(), tests)
    runs = course.test({"answer.c": mpi_program(PASS_ON)})["runs"]
    assert [run["verdict"] for run in runs] == ["passed", "rule_violation", "rule_violation"]
    assert all(said in run["message"] for run, (_, _, said) in zip(runs, bounds))


def test_warnings_cost_nothing_unless_the_task_says_so(course):
    tests = [
        {"name": "lenient", "ranks": 2, "expect": []},
        {"name": "strict", "ranks": 2, "warnings": "fail", "expect": []},
    ]
    course.add_task(mpi_task(), tests)
    source = mpi_program("if (!rank) MPI_Send(&rank, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);")
    lenient, strict = course.test({"answer.c": source})["runs"]
    assert (lenient["verdict"], strict["verdict"]) == ("passed", "rule_violation")
    assert "never received" in lenient["warnings"][0] and "never received" in strict["message"]


def test_alike_warnings_of_many_ranks_are_one_and_crowd_no_other_out(course):
    course.add_task(mpi_task(), [{"name": "many", "ranks": 14, "expect": []}])
    send = "MPI_Send(&rank, 1, MPI_INT, (rank + 1) % 14, {}, MPI_COMM_WORLD);\n"
    source = mpi_program(send.format(0) + "if (rank == 13) " + send.format(77))
    (run,) = course.test({"answer.c": source})["runs"]
    assert run["verdict"] == "passed", run["message"]
    everyones, last_ranks = run["warnings"]
    assert everyones.startswith("rank 0 ") and everyones.endswith("(likewise on 13 more ranks)")
    assert last_ranks.startswith("rank 13 ") and last_ranks.endswith("tag 77 was never received")


@pytest.mark.parametrize(
    "language, key, slip, meant",
    [
        ("c", "require", "MPI_AllReduce", "MPI_Allreduce"),
        ("c", "forbid", "MPI_Recieve", "mpi.h|MPI_Recv"),
        ("cuda", "forbid", "cudaMemCpy", "cudaMemcpy"),
    ],
)
def test_a_misspelt_function_is_refused_with_its_place(course, language, key, slip, meant):
    course.add_task({}, [{"name": "t", "expect": []}])
    text = f"language: {language}\nuses: [mpi]\nsubmit: answer.c\n{key}: [MPI_Isendrecv, {slip}]\n"
    course.write({"scaffolds/task/task.yaml": text})
    outcome = course.run("test", "task", course.hand_in({}))
    assert outcome.status == 2
    assert f"scaffolds/task/task.yaml:4:{len(key) + 19}: " in outcome.errors
    assert re.search(meant, outcome.errors)
